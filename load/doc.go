// Package load turns a Request into a page, over plain HTTP or in a browser that starts only when it is needed.
//
//	loader, err := load.New(load.Options{})
//	defer loader.Close()
//	page, err := loader.Load(ctx, &extract.Request{URL: "https://example.com"})
//	defer page.Close()
//	requests, err := extract.Links(ctx, page, extract.Options{})
//
// Both ways share their cookies, headers and proxy.
package load
