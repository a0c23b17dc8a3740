// Package browser opens pages in Chromium, waits until they are ready, and selects from them.
//
//	b, err := browser.New(ctx, browser.Options{})
//	defer b.Close()
//	page, err := b.Open(ctx, "https://example.com")
//	defer page.Close()
//	requests, err := extract.Links(ctx, page, extract.Options{Selector: "//main//a"})
//
// [Page.Tab] hands the tab to chromedp, for anything else that a page needs.
// A Browser is safe for concurrent use. A Page belongs to one goroutine at a time.
package browser
