// Package crawl follows Requests from page to page, and routes each page to a handler by its label.
//
//	options.go     Options
//	crawler.go     Crawler: opening a crawl, and its summary
//	run.go         claiming tasks from the queue, and delivering its records
//	step.go        one Request in, a record and new Requests out; it knows no queue
//	loader.go      what a step needs of package load
//	outcome.go     what a step found, as the queue takes it
//	router.go      labels to handlers
//	page.go        what a handler can do
//	scope.go       the rules that hold for every link: filter, traps, logouts, private addresses, robots.txt
//	robots.go, private.go, sitemap.go
//	gate.go        concurrency and pace, overall and for each host; slot.go is one page's share
//	retry.go       which failures get another attempt, and when
//	settings.go    the options that a checkpoint keeps
//	cookies.go     the cookies that a checkpoint keeps
//	checkpoint.go  reading a checkpoint, and choosing its queue
//	record.go      Record
//
// The queues are in internal/sqlite and internal/postgres, behind the interface in internal/queue.
package crawl
