package browser_test

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/extract"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/selectors"
)

// more is a script that adds the next ten of thirty tall links to #list.
const more = `let n = 0; const more = async () => { if (n < 30) { await get("/api"); for (const end = Math.min(30, n + 10); n < end;) link("/i/" + n++, list).style = "display: block; height: 200px" } };`

var (
	items       = Numbered("/i/", 30)
	api         = After(50*time.Millisecond, "ok")
	endlessFeed = App("", `let n = 0; const more = () => { for (let i = 0; i < 10; i++) link("/i/" + n++).style = "display: block; height: 200px" };
		more(); onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 300 && more()`)
)

func TestScroll(t *testing.T) {
	t.Parallel()
	b := start(t, browser.Options{Scroll: true})
	virtual := func(draw string) string {
		return App(`<p style="height: 2000px"></p><div id=box style="height: 200px; overflow: auto"><div id=list style="height: 1500px; position: relative"></div></div>`,
			`const draw = () => { list.replaceChildren(); for (let i = Math.floor(box.scrollTop / 50), end = Math.min(30, i + 5); i < end; i++) link("/i/" + i, list).style = "position: absolute; top:" + i * 50 + "px" };
			let timer; draw(); box.onscroll = () => { `+draw+` }`)
	}
	for name, page := range map[string]string{
		"feed with an observer": App("<div id=list></div><p id=end>end</p>", more+`new IntersectionObserver((e) => e.at(-1).isIntersecting && more()).observe(end)`),
		"feed with a debounce":  App("<div id=list></div>", more+`more(); let timer; onscroll = () => { clearTimeout(timer); timer = setTimeout(() => scrollY + innerHeight > document.body.scrollHeight - 50 && more(), 100) }`),
		"feed in a box":         App(`<div id=list style="height: 300px; overflow-y: scroll"></div>`, more+`more(); list.onscroll = () => list.scrollTop + 310 > list.scrollHeight && more()`),
		"feed in a frame":       `<iframe src=/frame></iframe>`,
		"recycled rows":         virtual("draw()"),
		"rows drawn on a timer": virtual("clearTimeout(timer); timer = setTimeout(draw, 60)"),
	} {
		t.Run(name, func(t *testing.T) {
			frame := App("<div id=list></div>", more+`more(); onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 10 && more()`)
			site := New(t, Pages{"/": page, "/api": api, "/frame": frame})
			opened := wantLinks(t, b, site, items...)
			if again := site.Short(urlsOf(t, opened, extract.Options{})...); !slices.Equal(again, items) {
				t.Errorf("a second selection gave %v", again)
			}
		})
	}
	t.Run("stops at the limit", func(t *testing.T) {
		page := open(t, b, New(t, Pages{"/": endlessFeed}).URL)
		if got := urlsOf(t, page, extract.Options{Limit: 25, OnDrop: func(extract.Drop) {}}); len(got) != 25 || len(page.Warnings()) > 0 {
			t.Errorf("got %d links and warnings %v, want 25 and none", len(got), page.Warnings())
		}
	})
}

func TestScrollWarnsAtTheTimeout(t *testing.T) {
	t.Parallel()
	page := open(t, start(t, browser.Options{Scroll: true, Timeout: 5 * time.Second}), New(t, Pages{"/": endlessFeed}).URL)
	if got := urlsOf(t, page, extract.Options{}); len(got) <= 10 || !strings.Contains(fmt.Sprint(page.Warnings()), "Options.Timeout") {
		t.Errorf("got %d links and warnings %v", len(got), page.Warnings())
	}
}

func TestClick(t *testing.T) {
	t.Parallel()
	b := start(t, browser.Options{Click: ".more"})
	button := App("<div id=list></div><button class=more id=b>More</button>", more+`more(); b.onclick = (e) => e.isTrusted && more()`)
	for name, page := range map[string]any{
		"until nothing comes": button,
		"under a banner":      button + `<div style="position: fixed; inset: 0; background: white"></div>`,
		"tabs": App(`<b class=more>0</b> <b class=more>1</b> <b class=more>2</b><div id=list></div>`,
			`const show = (tab) => { list.replaceChildren(); for (let i = 0; i < 10; i++) link("/i/" + (tab * 10 + i), list) }; show(0); onclick = (e) => show(e.target.textContent)`),
		"pager with an empty page": App(`<button class=more id=b>Next</button><p id=at></p><div id=list></div>`,
			`let page = 0; const show = () => { list.replaceChildren(); at.textContent = page; for (const i of [[0, 10], [], [10, 20]][page].flatMap((v, k, a) => k ? [] : [...Array(a[1]).keys()].map((i) => v + i))) link("/i/" + i, list); b.disabled = page == 2 };
			show(); b.onclick = () => { page++; show() }`),
		"pager that loads documents": By(func(r *http.Request) any {
			n := len(r.URL.RawQuery)
			if n == 29 {
				return Links(items[n])
			}
			return Links(items[n]) + `<button class=more onclick="location = '/?` + r.URL.RawQuery + `x'">Next</button>`
		}),
		"in another site's frame": `<p style="height: 900px"></p><iframe style="margin-left: 300px" src="` +
			NewOther(t, Pages{"/": button, "/api": api}).URL + `"></iframe>`,
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, url := range urlsOf(t, open(t, b, New(t, Pages{"/": page, "/api": api}).URL), extract.Options{}) {
				got = append(got, url[strings.Index(url, "/i/"):])
			}
			if !slices.Equal(got, items) {
				t.Errorf("links = %v", got)
			}
		})
	}
}

func TestExplore(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"*": "reached", "/": App(`<main id=view></main>`, `
		const go = (path) => { history.pushState({}, "", path); draw() };
		function draw() {
			if (location.pathname != "/") return view.innerHTML = "<a href=/of-another-page>x</a><button onclick=\"go('/deeper')\">Deeper</button>";
			view.innerHTML = "<a href=/plain>Plain</a> <span id=card>Card</span> <a href=# id=fake>Fake</a> <button id=menu>Menu</button><p id=items></p>" +
				"<button id=late>Late</button> <button id=blank>Blank</button> <i role=button id=hash>Hash</i>" +
				"<form action=/search target=_blank><input type=hidden name=q value=1><button>Search</button></form>" +
				"<form action=/buy method=post target=_blank><button>Buy</button></form> <button id=like>Like</button>" +
				"<button id=bin aria-label='Delete row'><b>x</b></button> <div id=out>Sign out</div> <button id=leave>Leave</button>" +
				"<button onclick=\"fetch('/ok')\">Approve</button> <button data-confirm=Sure onclick=\"fetch('/sure')\">Go</button>";
			card.addEventListener("click", () => go("/card"));
			fake.onclick = (e) => { e.preventDefault(); location.assign("/assigned") };
			menu.onclick = () => items.innerHTML = items.innerHTML ? "" : "<a href=/revealed>x</a> <b onclick=\"go('/item/1')\">One</b> <b onclick=\"go('/item/2')\">Two</b>";
			late.onclick = () => setTimeout(() => location = "/late", 200);
			blank.onclick = () => { open().location = "/popup" };
			hash.onclick = () => location.hash = "#/tab";
			like.onclick = () => { navigator.sendBeacon("/like"); fetch("/like", {method: "PUT"}) };
			bin.onclick = () => fetch("/deleted"); out.onclick = () => fetch("/bye"); leave.onclick = () => fetch("/logout");
		}
		onpopstate = draw; draw()`)})
	got := site.Short(urlsOf(t, open(t, start(t, browser.Options{Explore: true}), site.URL), extract.Options{})...)
	want := []string{"/plain", "/#", "/card", "/assigned", "/revealed", "/item/1", "/item/2", "/late", "/popup", "/#/tab", "/search?q=1"}
	if !slices.Equal(got, want) {
		t.Errorf("links = %v, want %v", got, want)
	}
	for _, hit := range site.Hits("") {
		if hit.Path != "/" && hit.Path != "/favicon.ico" {
			t.Errorf("the server got %s %s", hit.Method, hit.Path)
		}
	}
}

func TestExploreTakesEachChoiceOfAGetForm(t *testing.T) {
	t.Parallel()
	const menu = "<input type=hidden name=lang value=en><select name=tea><option>assam<option value=2>Bancha<option disabled>chai</select>"
	site := New(t, Pages{"/": "<form action=/read>" + menu + "</form><form action=/order method=post>" + menu + "</form>" +
		"<form action=/rows>" + menu + "<button>Delete</button></form>"})
	got := site.Short(urlsOf(t, open(t, start(t, browser.Options{Explore: true}), site.URL), extract.Options{})...)
	if want := []string{"/read?lang=en&tea=assam", "/read?lang=en&tea=2"}; !slices.Equal(got, want) {
		t.Errorf("links = %v, want %v", got, want)
	}
}

func TestExploreClicksACardButNotTheBinOnIt(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": App(`<div id=root style="display: inline-block"><div id=card><b id=bin><i class=icon-trash>x</i></b></div></div><p id=other>Other</p>`, `
		for (const holder of [root, card]) holder.addEventListener("click", (e) => e.target == card && history.pushState(0, "", "/card"));
		card.style = "padding-right: 100px"; root.style.paddingLeft = "100px";
		bin.addEventListener("mousedown", () => fetch("/gone")); other.onclick = () => history.pushState(0, "", "/other")`)})
	wantLinks(t, start(t, browser.Options{Explore: true}), site, "/card", "/other")
	if len(site.Hits("/gone")) > 0 {
		t.Error("the bin was pressed")
	}
}

func TestHints(t *testing.T) {
	t.Parallel()
	for flag, page := range map[string]string{
		"Options.Scroll":        endlessFeed,
		"Options.Click":         Links("/a") + "<button>Load more</button>",
		"Identity.StorageState": "<input type=password>",
		"Options.Explore":       "<button>Shop</button>",
		"":                      Links("/a") + `<p style="height: 3000px">`,
	} {
		hints, err := open(t, shared, New(t, Pages{"/": page}).URL).Hints(t.Context())
		if err != nil || len(hints) != min(1, len(flag)) || !strings.Contains(fmt.Sprint(hints), flag) {
			t.Errorf("hints = %q, %v; want one for %q alone", hints, err, flag)
		}
	}
}

func TestScreenshotOutlinesTheWholePage(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": `<style>a { position: absolute; left: 100px; width: 100px; height: 50px }</style>
		<a href=/kept style="top: 100px"></a><a href=/dropped style="top: 2000px"></a><p style="height: 2200px">`})
	selector, _ := selectors.Parse("a")
	shot, err := open(t, shared, site.URL).Screenshot(t.Context(), selector, "href", []string{"/kept"})
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		t.Fatal(err)
	}
	for y, want := range map[int]color.RGBA{97: {0x00, 0x9e, 0x5a, 0xff}, 1997: {0xe0, 0x30, 0x1e, 0xff}} {
		if got := color.RGBAModel.Convert(picture.At(97, y)); got != want {
			t.Errorf("the corner at y=%d is %v, want %v", y, got, want)
		}
	}
}
