package linkcheck_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/linkcheck"
	"github.com/yoink-browser/yoink/load"
)

func TestMediaFramesStylesAndSchemes(t *testing.T) {
	t.Parallel()
	sheet := func(text string) any { return Reply(200, text, "Content-Type", "text/css") }
	site := New(t, Pages{
		"/": `<link rel=stylesheet href=/css/a.css><link rel="shortcut icon" href=/1.ico><style>@import "/2.css";</style>
			<p style="background: url(/3.png)"><video src=/4.mp4 poster=/5.png><track src=/6.vtt></video><audio><source src=/7.ogg></audio>
			<iframe src=/8></iframe><iframe src=/fine></iframe><object data=/9.svg></object><svg><use href="#local"/><use href="/sprite.svg#a"/></svg>` +
			Links("htp://a.test/", "HTTTPS://a.test/", "ftp://a.test/", "slack://open", "mailto:a@a.test"),
		"/css/a.css": sheet(`@import "b.css"; p { background: url(../sprite.svg#b) }`), "/fine": "<p>A frame",
		"/css/b.css":  sheet(`@import "a.css"; @font-face { src: url(font.woff2?v=1#x) }`),
		"/sprite.svg": Reply(200, "<svg/>", "Content-Type", "image/svg+xml"),
	})
	lines := []string{"unreachable HTTTPS://a.test/ on /", "unreachable htp://a.test/ on /"}
	for _, path := range strings.Fields("1.ico 2.css 3.png 4.mp4 5.png 6.vtt 7.ogg 8 9.svg") {
		lines = append(lines, "status /"+path+" on /")
	}
	for _, render := range []load.Render{load.Never, load.Always} {
		opts := plain(site)
		opts.Crawl.Load.Render = render
		want(t, opts, site.URL, append(lines, "status /css/font.woff2?v=1 on /css/b.css")...)
	}
}

func TestWhereAScriptLeads(t *testing.T) {
	t.Parallel()
	other := NewOther(t, Pages{"/fine": "fine"})
	const find = `document.getElementById("user-" + location.hash.slice(1))`
	pages := Pages{
		"/refresh": `<meta http-equiv=refresh content="0; url=` + other.URL + `/gone">`,
		"/away":    App("", `location.replace("`+other.URL+`/gone")`), "/sound": App("", `location.replace("`+other.URL+`/fine")`),
	}
	links := []string{"/refresh", "/away", "/sound"}
	for path, script := range map[string]string{
		"/view": `(` + find + ` ?? document.body).scrollIntoView()`, "/offset": `scrollTo({top: ` + find + `?.offsetTop, behavior: "smooth"})`,
		"/prefix": `if (location.hash) location.hash = "user-" + location.hash.slice(1)`,
	} {
		pages[path], links = App("<p>Short<h2 id=user-usage>Usage</h2>", script), append(links, path+"#usage", path+"#gone")
	}
	pages["/"] = Links(links...)
	site := New(t, pages)
	opts := plain(site)
	opts.Crawl.Load.Render = load.Auto
	want(t, opts, site.URL, "status /away on /", "anchor /offset#gone on /", "anchor /prefix#gone on /", "status /refresh on /", "anchor /view#gone on /")
}

func TestAHostThatIsDownIsGivenUpOn(t *testing.T) {
	t.Parallel()
	other := NewOther(t, Pages{"*": Reply(503, "")})
	site := New(t, Pages{"/": Links(Numbered(other.URL+"/", 100)...)})
	report, err := linkcheck.Run(t.Context(), plain(site))
	if err != nil || len(report.Problems)+len(report.Unverified) != 100 || len(other.Hits("")) > 20 {
		t.Errorf("after %d requests: %v, %+v", len(other.Hits("")), err, report)
	}
}

func TestAShort429IsWaitedOut(t *testing.T) {
	t.Parallel()
	var asked atomic.Int32
	other := NewOther(t, Pages{"/gone": By(func(*http.Request) any { return Reply(map[bool]int{true: 429, false: 404}[asked.Add(1) < 3], "") })})
	site := New(t, Pages{"/": Links(other.URL + "/gone")})
	opts := plain(site)
	opts.Crawl.Retries = nil
	want(t, opts, site.URL, "status "+other.URL+"/gone on /")
}

func TestAStoppedCheckStillReports(t *testing.T) {
	t.Parallel()
	for _, maxTime := range []time.Duration{0, 5 * time.Second} {
		other := NewOther(t, Pages{"/slow": Never})
		site := New(t, Pages{"/": Links("/gone", other.URL+"/slow")})
		opts := plain(site)
		opts.Crawl.MaxTime, opts.Crawl.Load.Browser.Timeout = maxTime, time.Hour
		checker, err := linkcheck.New(t.Context(), opts)
		if err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithCancel(t.Context())
		report, err := checker.Run(ctx, func(record *crawl.Record) error {
			if record.Error != "" && maxTime == 0 {
				stop()
			}
			return nil
		})
		stop()
		if errors.Is(err, context.Canceled) != (maxTime == 0) || checker.Close() != nil || report == nil {
			t.Fatal(err)
		}
		var got []string
		for _, problem := range slices.Concat(report.Problems, report.Unverified) {
			got = append(got, fmt.Sprint(problem.Kind, " ", problem.URL))
		}
		if want := []string{"status " + site.URL + "/gone", "unverified " + other.URL + "/slow"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEachLinkAndFileSendsTheRefererThatItAsksFor(t *testing.T) {
	t.Parallel()
	for _, render := range []load.Render{load.Never, load.Always} {
		other := NewOther(t, Pages{"*": Reply(200, "", "Content-Type", "image/png")})
		site := New(t, Pages{"*": "fine", "/": strings.ReplaceAll(`<a href=@/plain>a</a> <a href=@/rel rel="noopener noreferrer">b</a>
			<a href=@/own referrerpolicy=no-referrer>c</a> <img src=@/own.png referrerpolicy=same-origin> <a href=/deep>d</a>`, "@", other.URL)})
		opts := plain(site)
		opts.Crawl.Load.Render, opts.Crawl.MaxDepth = render, new(0)
		want(t, opts, site.URL)
		for path, referer := range map[string]string{"/plain": site.URL + "/", "/rel": "", "/own": "", "/own.png": ""} {
			if got := other.Hits(path)[0].Header.Get("Referer"); got != referer {
				t.Errorf("%v: %s got the Referer %q", render, path, got)
			}
		}
		if got := site.Hits("/deep")[0].Header.Get("Referer"); got != site.URL+"/" {
			t.Errorf("%v: a link that was not followed got the Referer %q", render, got)
		}
	}
}
