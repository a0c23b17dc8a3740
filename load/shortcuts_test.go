package load_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

const products = 40

// shop is an app whose front page links to each product. draw runs after a route's view is drawn, with its number as n.
func shop(prefix, draw string) Pages {
	return Pages{"/api": "ok", "/boot.js": Reply(200, "", "Content-Type", "text/javascript", "Cache-Control", "no-store"),
		"*": App(`<script src=/boot.js></script><nav><a href=/>Home</a></nav><main id=view></main>`, `
		async function route() {
			const n = location.href.match(/p\/(\d+)/)?.[1];
			await get("/api");
			view.innerHTML = "<h1>" + n + "</h1>";
			if (!n) for (let i = 0; i < `+strconv.Itoa(products)+`; i++) link("`+prefix+`/p/" + i, view);
			document.title = "Product " + n;
			`+draw+`
		}
		(onpopstate = route)()`)}
}

// serverShop is the same site drawn by the server, with a script on every page.
func serverShop(script string, extra func(n int) string) Pages {
	return Pages{"/boot.js": Reply(200, `const n = +location.pathname.slice(3);`+script, "Content-Type", "text/javascript", "Cache-Control", "no-store"),
		"/": Links(Numbered("/p/", products)...),
		"*": By(func(r *http.Request) any {
			n, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/p/"))
			return fmt.Sprintf(`<title>%d</title><h1>%d</h1><a href=/>Home</a>%s<script src=/boot.js></script>`, n, n, extra(n))
		})}
}

// hydratedShop is drawn by the server, hands each page's state to its code, and has a router. boot runs on a full load alone.
func hydratedShop(boot string, state func(n int) string) Pages {
	pages := serverShop(`onpopstate = async () => {
		const next = new DOMParser().parseFromString(await (await fetch(location.pathname + "?view")).text(), "text/html");
		document.title = next.title;
		document.body.replaceChildren(...next.querySelectorAll("h1, a:not(.server)"));
	};
	const link = (href) => document.body.append(Object.assign(document.createElement("a"), {href}));`+boot, state)
	for n := range products {
		pages[fmt.Sprint("/more/", n)] = map[int]string{33: "//away.test"}[n] + " "
	}
	return pages
}

func numbered(n int) string { return fmt.Sprintf("<script>state = {id: %d}</script>", n+1) }

// rare gives one page the markup.
func rare(markup, others string) func(int) string {
	return func(n int) string {
		return strings.ReplaceAll(cmp.Or(map[int]string{13: markup}[n], others), "N", strconv.Itoa(n+1))
	}
}

const fetchMore = `fetch("/more/" + n).then((r) => r.text()).then((href) => href.trim() && link(href.trim()))`

func nothingExtra(int) string { return "" }

// crawlWith returns what each page said, and how many were read in each way.
func crawlWith(t *testing.T, site *Site, render load.Render) (pages map[string]string, ways map[string]int) {
	t.Helper()
	handle := func(ctx context.Context, page *crawl.Page) error {
		heading, _, err := page.Text(ctx, "h1")
		if err != nil {
			return err
		}
		if err := page.Save("heading", heading); err != nil {
			return err
		}
		return page.EnqueueLinks(ctx, extract.Options{})
	}
	crawler, err := crawl.New(t.Context(), crawl.Options{
		StartURLs: []string{site.URL}, Concurrency: 4, Router: crawl.Router{Default: handle}, Load: load.Options{Render: render},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer crawler.Close()
	pages, ways = map[string]string{}, map[string]int{}
	err = crawler.Run(t.Context(), func(r *crawl.Record) error {
		pages[r.URL] = fmt.Sprint(r.StatusCode, r.FinalURL, r.Title, r.Text, r.Links, r.Data, r.Error)
		ways[r.Rendered]++
		return nil
	})
	if err != nil || len(pages) <= products {
		t.Fatalf("%s: %d pages, %v", render, len(pages), err)
	}
	return pages, ways
}

func TestShortcutsGiveWhatFullLoadsDo(t *testing.T) {
	const away = `"http://away.test/" + n`
	for name, test := range map[string]struct {
		pages Pages
		// mostly is the way in which most pages should be read, if any.
		mostly string
	}{
		"history routes":                    {shop("", ""), "in-app"},
		"hash routes":                       {shop("#", ""), "in-app"},
		"a router that only takes clicks":   {shop("", `onpopstate = null; document.onclick = (e) => { e.preventDefault(); history.pushState(null, "", e.target.href); route() }`), "in-app"},
		"an app with no router":             {shop("", `onpopstate = null`), "load"},
		"one title for every route":         {shop("", `if (!window.titled) document.title = window.titled = "Shop"; else document.title = "Shop"`), "in-app"},
		"a timer that does nothing":         {shop("", `setTimeout(() => {}, 100)`), "in-app"},
		"a rare timer of an odd length":     {shop("", `setTimeout(() => {}, 101 + +n); if (n == 33) setTimeout(() => link(`+away+`, view), 134)`), "in-app"},
		"a rare timer that draws":           {shop("", `setTimeout(() => {}, 100); if (n == 33) setTimeout(() => link(`+away+`, view), 100)`), "in-app"},
		"a rare request that draws":         {shop("", `if (n == 33) get("/api?more").then(() => link(`+away+`, view))`), "in-app"},
		"a timer that starts to draw":       {shop("", `setTimeout(() => n > 20 && link(`+away+`, view), 300)`), ""},
		"one timer that draws once":         {shop("", `setTimeout(() => n == 33 && link(`+away+`, view), 300)`), ""},
		"a route that leaves a link":        {shop("", `if (n == 20) link(`+away+`)`), ""},
		"a route that redirects":            {shop("", `if (n == 20) location = "/p/21?moved"`), ""},
		"data that is cached wrongly":       {shop("", `view.firstChild.textContent = window.first ??= n`), ""},
		"state on every page":               {hydratedShop("", numbered), "in-app"},
		"a link that only the server draws": {hydratedShop("", rare(`<script>s = N</script><a class=server href=//away.test></a>`, `<script>s = N</script>`)), ""},
		"state that only a load draws":      {hydratedShop(`if (s.more) link(s.more)`, rare(`<script>s = {id: N, more: "//away.test"}</script>`, `<script>s = {id: N, more: null}</script>`)), ""},
		"data that only a load fetches":     {hydratedShop(fetchMore, numbered), "load"},
		"data that is empty on the samples": {hydratedShop("onpopstate = null;"+fetchMore, nothingExtra), "load"},
		"a rare attribute":                  {hydratedShop(`onpopstate = null; if (m.dataset.to) link(m.dataset.to)`, rare(`<p id=m data-to=//away.test>`, `<p id=m data-to="">`)), ""},
		"a beacon and a token":              {serverShop(`fetch("/", {method: "POST", body: n})`, func(int) string { return `<script>csrf = "` + rand.Text() + `"</script>` }), "http"},
		"a script that draws nothing":       {serverShop("", nothingExtra), "http"},
		"a script that starts to draw":      {serverShop(`if (n > 20) document.write("<a href=//away.test>x</a>")`, nothingExtra), ""},
		"a rare class that a script looks for": {serverShop(`document.querySelector(".sale")?.after(Object.assign(document.createElement("a"), {href: "//away.test"}))`,
			rare(`<p class=sale>Sale`, `<p>New`)), "http"},
		"a rare interval that draws":    {shop("", `const once = setInterval(() => (clearInterval(once), n == 33 && link(`+away+`, view)), 100)`), "in-app"},
		"data that lacks a key":         {shop("", `view.firstChild.append(Object.assign(window.store ??= {}, JSON.parse(n == 23 ? '{"a":1}' : '{"a":1,"price":"' + n + '"}')).price)`), "in-app"},
		"a script that changes a field": {serverShop(`document.querySelector("h1").append(" left")`, nothingExtra), "load"},
		"a label that every page gets":  {serverShop(`b.append(" (0)")`, rare(`<button id=b>Sold out</button>`, `<button id=b>Buy</button>`)), "http"},
		"a label of each page's own":    {serverShop(`b.append(" for " + n)`, rare("", `<button id=b>Buy</button>`)), "load"},
		"a rare place for the script to fill": {serverShop(`if (window.reviews) reviews.innerHTML = "<a href=//away.test>x</a>"`, func(n int) string {
			return map[int]string{13: "<div id=reviews></div>"}[n]
		}), ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := New(t, test.pages)
			got, ways := crawlWith(t, site, load.Fast)
			fullLoads, documents := len(site.Hits("/boot.js")), len(site.Hits("/p/7"))
			want, _ := crawlWith(t, site, load.Always)
			for url := range want {
				if got[url] != want[url] {
					t.Errorf("%s is\n%s, want\n%s", url, got[url], want[url])
				}
			}
			if len(got) != len(want) || documents > 1 {
				t.Errorf("%d pages, want %d; a document was requested %d times", len(got), len(want), documents)
			}
			if test.mostly != "" && ways[test.mostly] <= products/2 {
				t.Errorf("ways = %v, want mostly %s", ways, test.mostly)
			}
			if test.mostly == "http" && fullLoads > products/4 {
				t.Errorf("%d full loads, want at most a quarter of the pages", fullLoads)
			}
		})
	}
}
