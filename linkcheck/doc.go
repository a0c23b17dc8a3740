// Package linkcheck crawls a site, and reports its broken links, images, scripts, stylesheets, routes and anchors.
//
//	report, err := linkcheck.Run(ctx, linkcheck.Options{Crawl: crawl.Options{StartURLs: []string{"https://example.com"}}})
//	if err != nil {
//		return err
//	}
//	for _, problem := range report.Problems {
//		fmt.Println(problem.Kind, problem.URL, problem.Sources)
//	}
//
// A false alarm costs more than a miss. So a missing route or anchor is confirmed by a full load, and what can't be
// told either way is unverified. To share a browser, set Crawl.Load.Browser.Shared.
package linkcheck
