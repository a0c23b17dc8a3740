package crawl_test

import (
	"strings"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/fields"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

func TestSteps(t *testing.T) {
	t.Parallel()
	other := NewOther(t, Pages{"/": `<input id=far onkeydown="event.key == 'Enter' && parent.postMessage(value, '*')">`})
	site := New(t, Pages{
		"/slow": After(200*time.Millisecond, "slow"), "/find?q=gr%C3%BCn": "<output>found</output>",
		"/frame": App(`<output id=out></output><iframe src="`+other.URL+`/"></iframe>`, `onmessage = (e) => out.append(e.data)`),
		"/": App(`<output id=out></output><label for=name>Name</label><input id=name value=old oninput="say('=' + value)">
			<input id=day type=date onchange="say(value)"><div id=editor contenteditable oninput="say(textContent)">old</div>
			<select onchange="say(value)"><option value=s>Small<option value=l>Large</select><div id=host></div>
			<form action=/find><input name=q></form><button hidden>Go</button><button onclick="get('/slow').then(say)">Go</button>
			<div style="height:3000px"></div><p id=end>End</p>`,
			`const say = (text) => out.append(text);
			host.attachShadow({mode: "closed"}).innerHTML = '<input class=inner oninput="out.append(value)">';
			new IntersectionObserver(([entry]) => entry.isIntersecting && say("end")).observe(end)`),
	})
	cases := map[string]struct {
		path, want string
		steps      []crawl.Step
	}{
		"click":  {"/", "slowslow", []crawl.Step{{Click: "button"}, {Click: "text=Go"}}},
		"fill":   {"/", "=Ann=2030-01-02newin", []crawl.Step{{Fill: "text=Name", With: "Ann"}, {Fill: "#name"}, {Fill: "#day", With: "2030-01-02"}, {Fill: "#editor", With: "new"}, {Fill: ".inner", With: "in"}}},
		"select": {"/", "ls", []crawl.Step{{Select: "select", With: "Large"}, {Select: "select", With: "s"}}},
		"keys":   {"/", "=a=a =B", []crawl.Step{{Fill: "#name", With: "a"}, {Press: "Space"}, {Press: "Control+a"}, {Press: "B"}}},
		"submit": {"/", "found", []crawl.Step{{Fill: "[name=q]", With: "grün"}, {Press: "Enter"}}},
		"frame":  {"/frame", "far", []crawl.Step{{Fill: "#far", With: "far"}, {Press: "Enter"}, {WaitFor: "text=far"}}},
		"script": {"/", "slow", []crawl.Step{{Script: `say(await get("/slow")); return window`}}},
		"end":    {"/", "end", []crawl.Step{{Scroll: "end"}}},
		"screen": {"/", "", []crawl.Step{{Scroll: "1"}}},
		"reveal": {"/", "end", []crawl.Step{{Scroll: "#end"}}},

		"no option": {"/", `step 1 (select select): no option has that value or label; it has "Small", "Large"`, []crawl.Step{{Select: "select", With: "Huge"}}},
		"no field":  {"/", "step 2 (fill #end): it matches a <p> that takes no text", []crawl.Step{{Press: "Tab"}, {Fill: "#end", With: "x"}}},
		"throws":    {"/", "step 1 (script): in the browser: Error: no", []crawl.Step{{Script: `throw new Error("no")`}}},
		"absent":    {"/", "step 1 (click #none): nothing visible and enabled matches after 5s", []crawl.Step{{Click: "#none"}}},
	}
	specs := map[string]crawl.Spec{}
	for name, c := range cases {
		specs[name] = crawl.Spec{Steps: c.steps}
	}
	scrape := newScraper(t, crawl.Options{
		Router: crawl.Router{Specs: specs}, Fields: map[string]fields.Field{"out": {Selector: "output"}},
		Load: load.Options{Browser: browser.Options{Timeout: time.Minute}},
	})
	for name, c := range cases {
		record := scrape(site.URL+c.path, name)
		out, _ := record.Data["out"].(string)
		equal(t, name, record.Error+out, c.want)
		equal(t, name+" led elsewhere", strings.Contains(record.FinalURL, "/find"), name == "submit")
	}
}
