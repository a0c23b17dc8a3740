// Package browser opens pages in Chromium, waits until they are ready, and selects from them.
//
// A Browser is safe for concurrent use. A Page belongs to one goroutine at a time.
//
//	options.go     Options and Identity
//	browser.go     Browser: opening pages, and replacing a Chromium that has died or grown old
//	find.go        where users install browsers
//	launch.go      starting Chromium; remote.go joins one that runs elsewhere
//	chromium.go    one running Chromium; pool.go shares its tabs
//	cookies.go     keeping its cookies equal to the shared jar
//	socks.go       logging in to a SOCKS5 proxy for it
//	tab.go         one tab; session.go and relay.go talk to it and to its cross-site frames
//	drawing.go     leaving a tab undrawn until a page needs frames
//	trip.go        one page's time in a tab
//	events.go      what the tab's frames and requests are doing
//	intercept.go   judging, answering and dressing its requests
//	arrive.go      getting a page into a tab, within the timeout
//	navigate.go    a full load; move.go goes to a route inside a loaded app
//	ready.go       the wait; round.go asks the frames, holders.go sorts their work, and patience.go says how long it may take
//	stalled.go     third parties' scripts that block the parser
//	shadow.go      closed shadow roots that are written in the HTML
//	agent.go       calling the page scripts in js/, which scripts.go bundles
//	page.go        Page; matches.go selects from it
//	scroll.go, click.go, explore.go   drawing out more links; hints.go suggests them
//	screenshot.go, login.go
//
// Three bundles run in each frame. js/page wraps timers and requests in the page's own world. js/agent
// and js/select*.js run in an isolated world, which the page can't touch. js/reach joins them on demand.
package browser
