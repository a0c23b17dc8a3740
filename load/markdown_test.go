package load_test

import (
	"strings"
	"testing"

	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

func TestMarkdownOfADrawnPage(t *testing.T) {
	t.Parallel()
	const (
		tabs = `<div role=tablist><button role=tab aria-selected=true>One</button><button role=tab>Two</button><button role=tab>Three</button></div>
			<div role=tabpanel id=panel>first panel</div><p>end</p>`
		onPress = `for (const tab of document.querySelectorAll("[role=tab]")) tab.onclick = async () => {
			document.querySelectorAll("[role=tab]").forEach(other => other.ariaSelected = other === tab);
			panel.textContent = tab.textContent === "One" ? "first panel" : await load(tab.textContent).then(r => r.text(), () => "an error");
		};`
		below   = `<p style="height:3000px">top</p><div id=late></div><p style="height:3000px">middle</p><div id=later></div>`
		onSight = `const seen = new IntersectionObserver(entries => entries.forEach(e => e.isIntersecting && draw(e.target)));
			seen.observe(late); seen.observe(later);`
	)
	loader := newLoader(t, load.Options{Render: load.Always})
	for name, c := range map[string]struct {
		body, script, want string
		incomplete         bool
	}{
		"styles": {
			body: `<link rel=stylesheet href=/s.css><p><span class=was>$9</span> $5</p><p class=row><span>7</span><span>50</span></p>` +
				"<div class=code>a\n  b</div><p class=poem>c\nd</p><p>e <div style=display:inline>f</div> g",
			want: "~~$9~~ $5\n\n7 50\n\n```\na\n  b\n```\n\nc  \nd\n\ne\n\nf g",
		},
		"stand-ins": {
			body: `<p>Take <span class=MathJax_Preview>x</span><span class=MathJax>x2</span><script type=math/tex>x^2</script> now</p>` +
				`<svg><g><text>Cold</text></g><foreignObject><p>Hot</p></foreignObject></svg><p><noscript><img src="https://e.test/a.png"></noscript>` +
				`<table><tr><th>a<th>b<tr><td><input type=checkbox id=box><td><svg><title>No</title></svg></table>`,
			script: "box.checked = true",
			want:   "Take $x^2$ now\n\nCold  \nHot\n\n![](https://e.test/a.png)\n\n| a | b |\n| --- | --- |\n| ☑ | No |",
		},
		"tabs": {
			body: tabs, script: `const load = name => fetch("/" + name);` + onPress,
			want: "One Two Three\n\nfirst panel\n\n**Two**\n\nsecond panel\n\n**Three**\n\nthird panel\n\nend",
		},
		"tabs with a marker, and no role on the panel": {
			body:   "<div><div>" + strings.Replace(tabs, "<div role=tabpanel", "<span></span></div></div><div", 1),
			script: `const load = name => fetch("/" + name);` + onPress,
			want:   "One Two Three\n\nfirst panel\n\n**Two**\n\nsecond panel\n\n**Three**\n\nthird panel\n\nend",
		},
		"tabs that post": {
			body: tabs, script: `const load = () => fetch("/write", {method: "POST"});` + onPress,
			want: "One Two Three\n\nfirst panel\n\nend", incomplete: true,
		},
		"signs and exponents that styles draw": {
			body: `<style>.less::before{content:"−"} .up{position:relative;top:-.5em;font-size:70%} ol{list-style:lower-alpha}</style>
				<p>From <span class=less>40</span> to 10<span class=up>3</span> in <select id=unit><option>K<option>C</select> here<ol><li>x</ol>`,
			script: `unit.value = "C"`, want: "From −40 to 10^3 in C here\n\n- a. x",
		},
		"sections": {
			body: below, script: `const draw = async box => box.textContent = await (await fetch(box === late ? "/Two" : "/Three")).text();` + onSight,
			want: "top\n\nsecond panel\n\nmiddle\n\nthird panel",
		},
		"endless": {
			body: below, script: `const draw = box => box === later && box.insertAdjacentHTML("beforebegin", "<p style=height:2000px>more</p>");` + onSight,
			want: "top\n\nmiddle" + strings.Repeat("\n\nmore", 6), incomplete: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			site := New(t, Pages{
				"/": App(c.body, c.script), "/Two": Reply(200, "second panel"), "/Three": Reply(200, "third panel"), "/write": "done",
				"/s.css": Reply(200, `.was{text-decoration:line-through}.row{display:flex}.code{white-space:pre;font-family:monospace}
					.poem{white-space:pre-line}`, "Content-Type", "text/css"),
			})
			page := mustLoad(t, loader, site.URL+"/")
			got, err := page.Markdown(t.Context(), nil, nil)
			if err != nil || got != c.want || page.Incomplete() != c.incomplete || len(site.Hits("/write")) > 0 {
				t.Errorf("got %q, %v, %q and %d writes\nwant %q", got, err, page.Warnings(), len(site.Hits("/write")), c.want)
			}
		})
	}
}
