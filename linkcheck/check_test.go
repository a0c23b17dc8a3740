package linkcheck_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/filters"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/linkcheck"
	"github.com/yoink-browser/yoink/load"
)

func plain(site *Site) linkcheck.Options {
	return linkcheck.Options{Crawl: crawl.Options{StartURLs: []string{site.URL + "/"}, Retries: new(0), Load: load.Options{Render: load.Never}}}
}

// want compares the problems, and then the unverified links, each as "kind URL on sources".
func want(t *testing.T, opts linkcheck.Options, origin string, lines ...string) {
	t.Helper()
	report, err := linkcheck.Run(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range slices.Concat(report.Problems, report.Unverified) {
		got = append(got, strings.ReplaceAll(fmt.Sprintf("%s %s on %s", p.Kind, p.URL, strings.Join(p.Sources, " ")), origin, ""))
	}
	if !slices.Equal(got, lines) {
		t.Errorf("got\n%s\nwant\n%s\n%+v", strings.Join(got, "\n"), strings.Join(lines, "\n"), report)
	}
}

func TestEveryKindOfResource(t *testing.T) {
	image := Reply(200, "GIF89a", "Content-Type", "image/gif")
	site := New(t, Pages{
		"/": `<base href=/img/><img src=ok.gif srcset="ok.gif 1x, big.gif 2x"><picture><source srcset=wide.gif></picture><img data-src=lazy.gif src="data:,">
			<img data-src="{width}.gif"><img data-src=12345><img src=ours.gif><img src=""><img src="#"><img src=shell.gif><img src=mislabelled.gif>
			<script src=/app.js></script><link rel=stylesheet href=/app.css><link rel=preconnect href=/nothing>` + Links("mailto:a@b.test", "tel:1", "javascript:void(0)", "/mail", "/cdn-cgi/l/email-protection#0a"),
		"/img/ours.gif": By(func(r *http.Request) any { return map[bool]any{true: image, false: Reply(403, "")}[r.Referer() != ""] }),
		"/img/ok.gif":   image, "/img/shell.gif": "<!doctype html><p>App", "/img/mislabelled.gif": Reply(200, "GIF89a"), "/mail": Redirect("mailto:a@b.test"),
	})
	want(t, plain(site), site.URL, "status /app.css on /", "status /app.js on /", "status /img/big.gif on /", "status /img/lazy.gif on /",
		"soft-404 /img/shell.gif on /", "status /img/wide.gif on /")
}

func TestAnchors(t *testing.T) {
	var loads atomic.Int32
	site := New(t, Pages{
		"/": Links("/old#caf%C3%A9", "/a#café", "/a#100%25", "/a#named", "/a#TOP", "/a#", "/a#:~:text=tea", "/a#named:~:text=tea", "/a#tab=2", "/a#Named",
			"/a.pdf#intro", "/gone#x", "#self", "#0", "/live#gone"),
		"/live": By(func(*http.Request) any { return strings.Repeat("tea ", int(loads.Add(1))) }),
		"/old":  Redirect("/a"), "/a": `<meta charset=utf-8><p id=café><p id=100%25><a name=named></a>` + Links("#nowhere"),
		"/a.pdf": Reply(200, "%PDF", "Content-Type", "application/pdf"),
	})
	want(t, plain(site), site.URL, "anchor /#self on /", "anchor /a#Named on /", "anchor /a#nowhere on /a", "status /gone on /", "unverified /live#gone on /")
}

func TestOtherSites(t *testing.T) {
	other := NewOther(t, Pages{
		"/fine": "", "/401": Reply(401, ""), "/429": Reply(429, ""), "/999": Reply(999, ""), "/500": Reply(500, ""), "/loop": Redirect("/loop"),
		"/no-head": By(func(r *http.Request) any { return map[string]any{http.MethodGet: "fine"}[r.Method] }),
	})
	var links []string
	for _, path := range []string{"/fine#a", "/fine#b", "/401", "/429", "/999", "/500", "/loop", "/no-head"} {
		links = append(links, other.URL+path)
	}
	site := New(t, Pages{"/": Links(append(links, "/out", "/out-gone")...), "/out": Redirect(other.URL + "/no-head"), "/out-gone": Redirect(other.URL + "/gone")})
	opts := plain(site)
	opts.NoExternal = true
	want(t, opts, site.URL)
	if hits := other.Hits(""); len(hits) > 0 {
		t.Errorf("NoExternal asked for %v", hits)
	}
	want(t, plain(site), site.URL, "status /out-gone on /", "status "+other.URL+"/500 on /", "unreachable "+other.URL+"/loop on /",
		"unverified "+other.URL+"/401 on /", "unverified "+other.URL+"/429 on /", "unverified "+other.URL+"/999 on /")
	if fine, limited := other.Hits("/fine"), other.Hits("/429"); len(fine) != 1 || fine[0].Method != http.MethodHead || len(limited) != 2 {
		t.Errorf("asked %v and %v, want one HEAD each, and one GET after the 429", fine, limited)
	}
}

func TestLinksThatAreNotCrawled(t *testing.T) {
	site := New(t, Pages{
		"/robots.txt": Reply(200, "User-agent: *\nDisallow: /private", "Content-Type", "text/plain"),
		"/":           Links("/docs/a", "/blog/fine", "/blog/gone", "/blog/old", "/private", "/logout"), "/docs/a": "", "/blog/fine": Links("/deeper"),
	})
	opts := plain(site)
	opts.Crawl.Filter, _ = filters.FromConfig(filters.Config{Include: []string{"*/docs/*"}, Exclude: []string{"*/old"}})
	opts.Crawl.Load.Browser.Identity.Headers = http.Header{"Authorization": {"Bearer x"}}
	want(t, opts, site.URL, "status /blog/gone on /", "unverified /private on /")
	if hits := slices.Concat(site.Hits("/private"), site.Hits("/logout"), site.Hits("/blog/old"), site.Hits("/deeper")); len(hits) > 0 {
		t.Errorf("asked for %v", hits)
	}
}

func TestLinksThatActAreListedAsUnchecked(t *testing.T) {
	site := New(t, Pages{"/": Links("/undo?token=9f2c41d07be6", "/hop") + "<a href=/x>Delete</a>", "/hop": Redirect("/logout")})
	opts := plain(site)
	opts.Crawl.MaxDepth = new(0)
	opts.Crawl.Load.Browser.Identity.Headers = http.Header{"Cookie": {"sid=ann"}}
	report, err := linkcheck.Run(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, link := range report.Unchecked {
		got = append(got, site.Short(link.URL)...)
	}
	if !slices.Equal(got, []string{"/hop", "/undo?token=***", "/x"}) || len(report.Problems)+len(report.Unverified) > 0 {
		t.Errorf("report = %+v", report)
	}
	if hits := slices.Concat(site.Hits("/undo"), site.Hits("/x"), site.Hits("/logout")); len(hits) > 0 {
		t.Errorf("asked for %v", hits)
	}
}

func TestAPassingFaultIsNoProblem(t *testing.T) {
	var asked atomic.Int32
	site := New(t, Pages{"/": "<img src=/a.gif>", "/a.gif": By(func(*http.Request) any {
		return Reply([]int{503, 429, 204}[min(asked.Add(1)-1, 2)], "")
	})})
	opts := plain(site)
	opts.Crawl.Retries = new(1)
	want(t, opts, site.URL)
}

func TestAnOutageIsNoBrokenLink(t *testing.T) {
	var down atomic.Bool
	site := New(t, Pages{
		"/a.gif": By(func(*http.Request) any { down.Store(true); return Reply(502, "") }),
		"/": By(func(*http.Request) any {
			return map[bool]any{false: "<img src=/a.gif>", true: Reply(502, "")}[down.Load()]
		}),
	})
	report, err := linkcheck.Run(t.Context(), plain(site))
	if !errors.Is(err, crawl.ErrGaveUp) || len(report.Problems) > 0 || len(report.Unverified) != 1 {
		t.Errorf("got %+v and %v", report, err)
	}
}

func TestAResumedCheckKnowsTheEarlierPages(t *testing.T) {
	site := New(t, Pages{"/": Links("/a", "/a#nowhere") + "<img src=/a.gif>", "/a": Links("/gone")})
	opts := plain(site)
	opts.Crawl.Checkpoint, opts.Crawl.MaxPages = filepath.Join(t.TempDir(), "check.db"), 1
	want(t, opts, site.URL, "status /a.gif on /")
	opts.Crawl.Resume, opts.Crawl.MaxPages = true, 0
	want(t, opts, site.URL, "anchor /a#nowhere on /", "status /a.gif on /", "status /gone on /a")
}

func TestAFolderOfPagesHasNoFallback(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"index.html": "Home " + Links("about.html", "about/", "typo/", "/elsewhere"), "about.html": "About <img src=/a.gif>" + Links("index.html"), "a.gif": "GIF89a"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	opts := linkcheck.Options{Crawl: crawl.Options{Folder: dir, BaseURL: "https://docs.test/v1/", Load: load.Options{Render: load.Never}}}
	want(t, opts, "https://docs.test", "status /v1/typo/ on /v1/ /v1/index.html", "unverified /a.gif on /v1/about /v1/about.html", "unverified /elsewhere on /v1/ /v1/index.html")
}

func TestAFoldersLinkToItsReadersServerIsNoProblem(t *testing.T) {
	dir, stopped := t.TempDir(), httptest.NewServer(nil)
	stopped.Close()
	if err := os.WriteFile(filepath.Join(dir, "index.html"), []byte(Links(stopped.URL+"/")), 0o600); err != nil {
		t.Fatal(err)
	}
	for noExternal, unverified := range map[bool]int{true: 0, false: 1} {
		report, err := linkcheck.Run(t.Context(), linkcheck.Options{NoExternal: noExternal, Crawl: crawl.Options{Folder: dir, Retries: new(0), Load: load.Options{Render: load.Never}}})
		if err != nil || len(report.Problems) > 0 || len(report.Unverified) != unverified {
			t.Errorf("with NoExternal %t, got %+v and %v", noExternal, report, err)
		}
	}
}

func TestWhatAnUnknownRouteShows(t *testing.T) {
	links := Links("/a", "/typo", "/no%20such/caf%C3%A9")
	found := []string{"soft-404 /no%20such/caf%C3%A9 on /", "soft-404 /typo on /"}
	for name, test := range map[string]struct {
		unknown, a any
		want       []string
	}{
		"its own address":               {By(func(r *http.Request) any { return "<p>Nothing at " + r.URL.Path + "." }), "<p>Nothing at all.", found},
		"its last part":                 {By(func(r *http.Request) any { return "<p>No " + filepath.Base(r.URL.Path) + " here" }), "<p>No tea here", found},
		"a real page's title":           {"<title>Not found</title>Sorry", "<title>Not found</title>A poem", found},
		"nothing, beside a canvas":      {"<nav>Menu</nav>", "<nav>Menu</nav><canvas></canvas>", found},
		"nothing, beside an aside":      {"<nav>Menu</nav>", "<nav>Menu</nav><aside>News</aside>", found},
		"a redirect to its own page":    {Redirect("/404"), "A", found},
		"a redirect home":               {Redirect("/"), Redirect("/"), nil},
		"a redirect to a page":          {Redirect("/a"), "A", nil},
		"the front page":                {"Home" + links, "Home" + links, nil},
		"a sign-in form, as others may": {"<input type=password>", "<input type=password>", nil},
	} {
		t.Run(name, func(t *testing.T) {
			site := New(t, Pages{"/": "Home" + links, "/robots.txt": Reply(404, ""), "/404": "Sorry", "/a": test.a, "*": test.unknown})
			want(t, plain(site), site.URL, test.want...)
		})
	}
}

func TestAnAppThatPutsTheFrontPagesAddressBackInChromium(t *testing.T) {
	site := New(t, Pages{"/robots.txt": Reply(404, ""), "*": `<main></main><script>
		if (location.pathname == "/") document.querySelector("main").innerHTML = "<a href=/typo>Home</a>"; else history.replaceState(null, "", "/")</script>`})
	opts := plain(site)
	opts.Crawl.Load.Render = load.Auto
	want(t, opts, site.URL, "soft-404 /typo on /")
}

func TestHashRoutesFramesAndShadowRootsInChromium(t *testing.T) {
	other := NewOther(t, Pages{"/advert": "<img src=/gone.gif>" + Links("/gone")})
	site := New(t, Pages{"/frame": "<p id=framed><img src=/framed.gif>", "/": `<main></main><div id=host></div><iframe src=/frame></iframe><iframe src=` + other.URL + `/advert></iframe>
		<script>
		host.attachShadow({mode: "open"}).innerHTML = "<p id=shadowed></p><img src=/shadowed.gif>";
		const draw = () => document.querySelector("main").innerHTML = {"": "Home", "#/": "Home", "#/a": "A", "#tab": "A tab", "#late": "Home<i id=late></i>"}[location.hash] ??
			(location.hash[1] == "/" ? "No route " + location.hash.slice(1) : "Home");
		addEventListener("hashchange", draw); draw();
		</script>` + Links("#/a", "#/typo", "#framed", "#shadowed", "#tab", "#late", "#nowhere")})
	opts := plain(site)
	opts.Crawl.Load.Render = load.Auto
	want(t, opts, site.URL, "soft-404 /#/typo on / /#/a", "anchor /#nowhere on / /#/a", "status /framed.gif on / /#/a", "status /shadowed.gif on / /#/a")
}
