package chrome_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/chrome"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/selectors"
)

// A tour takes one tab through the routes of an app.
type tour struct {
	t       *testing.T
	browser *chrome.Browser
	site    *Site
	shell   string
	// fruitless has the keys that a full wait on /first has learnt.
	fruitless []string
}

// newTour starts an app that runs script on each route, with the route's name as route.
func newTour(t *testing.T, script string) *tour {
	t.Helper()
	shell := App(`<main id=view></main>`, `
		async function draw(route) {
			await get("/api");
			view.replaceChildren();
			link("/home", view);
			`+script+`
		}
		(onpopstate = () => draw(location.pathname.slice(1)))()`)
	site := New(t, Pages{"/api": "ok", "/slow.js": After(300*time.Millisecond, Script("")), "*": shell})
	tr := &tour{t: t, browser: start(t), site: site, shell: shell}
	_, report := tr.visit("first", live.Plan{Learn: true})
	if tr.fruitless = report.Fruitless; len(tr.fruitless) == 0 {
		t.Fatalf("nothing came to nothing: %+v", report)
	}
	return tr
}

func (tr *tour) visit(route string, plan live.Plan) ([]string, live.Report) {
	tr.t.Helper()
	plan.URL, plan.App, plan.MaxSize = tr.site.URL+"/"+route, "app", fetch.DefaultMaxSize
	plan.Spec = tr.browser.Config().Spec
	plan.Document = &fetch.Exchange{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(tr.shell)}
	page, err := tr.browser.Open(tr.t.Context(), plan)
	if err != nil {
		tr.t.Fatal(err)
	}
	defer page.Close()
	anchors, _ := selectors.Parse("a") // it is valid
	var links []string
	for match, err := range page.Matches(tr.t.Context(), anchors, "href", nil) {
		if err != nil {
			tr.t.Fatal(err)
		}
		links = append(links, match.Value)
	}
	return links, page.Report
}

func TestABriefWaitRunsItsTimersEarlyInChromium(t *testing.T) {
	for name, test := range map[string]struct {
		script    string
		want      []string
		misjudged bool
	}{
		"one that draws": {`setTimeout((to) => route == "rare" && link(to, view), 1500, "/late")`, []string{"/home", "/late"}, true},
		"one that fetches": {`setTimeout(() => route == "rare" && get("/api?more").then(() => link("/late", view)), 1500)`,
			[]string{"/home", "/late"}, true},
		"one that cancels the next": {`const next = setTimeout(() => route == "rare" && link("/wrong", view), 1500);
			setTimeout(() => route == "rare" && get("/api?more").then(() => clearTimeout(next)), 1000)`, []string{"/home"}, false},
		"the deadline of a script": {`const deadline = new Promise((_, late) => setTimeout(late, 2000));
			Promise.race([import("/slow.js?" + route), deadline]).then(() => link("/loaded", view), () => {})`, []string{"/home", "/loaded"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tr := newTour(t, test.script)
			got, report := tr.visit("rare", live.Plan{Mover: "history", Skip: tr.fruitless})
			if !report.Moved || !slices.Equal(got, test.want) {
				t.Errorf("links = %v, want %v; moved: %v", got, test.want, report.Moved)
			}
			// A slow machine may let the timer run in its own time, and then nothing was misjudged.
			if len(report.Misjudged) > 0 && !test.misjudged {
				t.Errorf("misjudged = %v, want none", report.Misjudged)
			}
			if got, report := tr.visit("next", live.Plan{Mover: "history"}); !report.Moved || slices.Contains(got, "/late") {
				t.Errorf("the next route has %v; moved: %v", got, report.Moved)
			}
		})
	}
}

func TestAFullWaitDoesNotMoveAnAppWithWorkLeftOverInChromium(t *testing.T) {
	t.Parallel()
	tr := newTour(t, `const id = setInterval(() => route == "rare" ? link("/late", view) : clearInterval(id), 1000)`)
	if _, report := tr.visit("rare", live.Plan{Mover: "history", Skip: tr.fruitless}); !report.Moved {
		t.Fatal("the brief wait did not move the app")
	}
	if got, report := tr.visit("next", live.Plan{Mover: "history"}); report.Moved || !slices.Equal(got, []string{"/home"}) {
		t.Errorf("the next route has %v; moved: %v", got, report.Moved)
	}
	if _, report := tr.visit("last", live.Plan{Mover: "history"}); !report.Moved {
		t.Error("the app was not moved after it had been loaded anew")
	}
}
