// Package live gets a page into a tab, by a full load or a move inside a loaded app, and keeps it readable.
package live

import (
	"time"

	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/selectors"
)

// A Spec is what a route asks of a page. browser.Options documents its fields.
type Spec struct {
	Timeout         time.Duration
	WaitFor, Click  *selectors.Selector
	Scroll, Explore bool
	// Paginate goes on to the end of the page's list, and needs Scroll. With LeaveLinks it stops at a link, which a crawl follows.
	Paginate, LeaveLinks bool
	// Steps are done when the reader asks for that, and again after each reload.
	Steps []Step
	// WantsResponse becomes the Destination's.
	WantsResponse func(url string) bool
	// AsDrawn is set if the page is read as its styles show it.
	AsDrawn bool
	// Converter becomes the Request's.
	Converter fetch.Converter
}

// A Plan says how to open one page.
type Plan struct {
	tab.Destination
	Spec Spec
	// App names the app that the document starts, so that the tab can be used for its other routes.
	App string
	// Mover, if it is set, names the way to go to the route in a tab that has App loaded. If none is free, the page is loaded in full.
	Mover string
	// Skip has the keys of timers and requests that need not be waited for.
	Skip []string
	// Learn asks for Report.Useful and Report.Fruitless.
	Learn bool
}

// A Report says how a page was opened.
type Report struct {
	// Response has a body only if the plan had one, or asked for it.
	Response fetch.Exchange
	// IsPage is false for a response that is not HTML, or that has no content.
	IsPage bool
	// Navigated is set if a script or a refresh replaced the first document.
	Navigated bool

	// Useful has the keys of work that came before the page's last change, and Fruitless of the rest.
	Useful, Fruitless []string
	// Misjudged has the keys in Plan.Skip of timers that, run early, came before a change.
	Misjudged []string

	// Inputs has the addresses whose answers the page has read. It comes with Plan.Learn, and with a move.
	Inputs []string

	// Lookups has the selectors that its scripts looked up, and Watchers the keys of its observers and intervals. They come with Plan.Learn.
	Lookups, Watchers []string
	// MoveFailed is set if the page was loaded in full after a move had come to nothing.
	MoveFailed bool
	// Moved is set if the page was reached inside a loaded app. The fields below are its evidence.
	Moved, Threw, Redrew, Retitled bool
	// Shapes names the kinds of object in the data that the move read.
	Shapes []string
	// Survivors names the places of the links that stayed from the route before.
	Survivors []string
	// Links has the addresses of the anchors and frames, as written, and KeptLinks those that stayed.
	Links, KeptLinks []string
}
