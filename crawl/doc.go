// Package crawl follows Requests from page to page, and routes each page to a handler by its label.
//
//	crawler, err := crawl.New(ctx, crawl.Options{StartURLs: []string{"https://example.com"}})
//	defer crawler.Close()
//	err = crawler.Run(ctx, func(record *crawl.Record) error {
//		fmt.Println(record.URL, record.Title)
//		return nil
//	})
//
// That visits every page of the site. A [Router] says what to follow and to save on each kind of page,
// and [Options.Checkpoint] lets a crawl be stopped and resumed. [Options.Markdown], [Options.Fields] and a route's [Spec]
// say what to read from a page. A [Scraper] makes the same records for single pages.
package crawl
