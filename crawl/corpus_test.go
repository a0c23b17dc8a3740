package crawl_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

const prose = "Green tea is steeped for two minutes in water that has been left to cool, and poured off before it turns bitter. "

// article is a page that can be known by its mark, at whatever address it is served.
func article(mark string, hrefs ...string) string {
	page := "<title>Tea</title><p>" + prose + "Mark " + mark + ".</p>"
	for _, href := range hrefs {
		page += `<a href="` + href + `">link</a> `
	}
	return page
}

func number(r *http.Request, name string) int {
	n, _ := strconv.Atoi(r.URL.Query().Get(name)) // one that is not given is 0
	return n
}

// A madeUpSite has parts of several kinds, each with pages of its own among endless or empty ones.
type madeUpSite struct {
	*rand.Rand
	pages Pages
	// marks are those of the pages with content of their own.
	marks []string
}

func (s *madeUpSite) newMarks(n int) []string {
	for range n {
		s.marks = append(s.marks, fmt.Sprint(100_000+len(s.marks)*37))
	}
	return s.marks[len(s.marks)-n:]
}

// catalogue has a list with pages, sorts and filters. Many of its products are only a notice that they are sold out.
func (s *madeUpSite) catalogue(at string) {
	marks, perPage, soldOut := s.newMarks(20+s.IntN(60)), 4+s.IntN(8), s.IntN(120)
	s.pages[at] = By(func(r *http.Request) any {
		page, sort, hrefs := max(1, number(r, "page")), number(r, "sort"), []string{}
		for i := (page - 1) * perPage; i < min(page*perPage, len(marks)+soldOut); i++ {
			hrefs = append(hrefs, fmt.Sprintf("%s-item?id=%d", at, (i+sort*17)%(len(marks)+soldOut)))
		}
		text := strings.ReplaceAll(strings.Join(hrefs, " "), "id=", "product")
		for _, facet := range []string{"sort", "view", "colour", "size"} {
			for value := 1; value <= 3; value++ {
				query := r.URL.Query()
				query.Del("page")
				query.Set(facet, strconv.Itoa(value))
				hrefs = append(hrefs, "?"+query.Encode())
			}
		}
		next := r.URL.Query()
		next.Set("page", strconv.Itoa(page+1))
		return article(fmt.Sprint("list, page ", page, text), append(hrefs, "?"+next.Encode())...)
	})
	s.pages[at+"-item"] = By(func(r *http.Request) any {
		if id := number(r, "id") - soldOut; id >= 0 {
			return article(marks[id])
		}
		return article("sold out")
	})
}

// calendar has no end, and quiet times of up to five years.
func (s *madeUpSite) calendar(at string) {
	events, month := map[int]string{}, 2031*12
	for _, mark := range s.newMarks(1 + s.IntN(5)) {
		month -= 1 + s.IntN(60)
		events[month], s.pages[at+"/"+mark] = mark, article(mark)
	}
	link := func(n int) string { return fmt.Sprintf("%s?month=%d-%02d", at, n/12, n%12+1) }
	s.pages[at] = By(func(r *http.Request) any {
		year, month := 2031, 1
		_, _ = fmt.Sscanf(r.URL.Query().Get("month"), "%d-%d", &year, &month) // the first page has none
		n := year*12 + month - 1
		hrefs := []string{link(n - 1), link(n + 1)}
		if mark := events[n]; mark != "" {
			hrefs = append(hrefs, at+"/"+mark)
		}
		return article(fmt.Sprint(year, " ", month), hrefs...)
	})
}

// sessions gives each link a new session id.
func (s *madeUpSite) sessions(at string) {
	marks := s.newMarks(3 + s.IntN(30))
	var issued atomic.Int64
	for i, mark := range append([]string{"front"}, marks...) {
		s.pages[strings.TrimSuffix(fmt.Sprint(at, "/", i), "/0")] = By(func(*http.Request) any {
			var hrefs []string
			for to := 1; to <= min(i+3, len(marks)); to++ {
				hrefs = append(hrefs, fmt.Sprintf("%s/%d?sid=%032x", at, to, issued.Add(1)))
			}
			return article(mark, hrefs...)
		})
	}
}

// wiki has its articles and their endless histories at one path.
func (s *madeUpSite) wiki(at string) {
	marks := s.newMarks(5 + s.IntN(60))
	s.pages[at] = By(func(r *http.Request) any {
		n, revision := number(r, "n"), number(r, "rev")
		history := fmt.Sprintf("?n=%d&title=Tea%d&rev=%d", n, n, revision+1)
		if revision > 0 {
			return "<meta name=robots content=noindex,nofollow>" + article(fmt.Sprint("revision r", n, "x", revision), history)
		}
		next := min(n+1, len(marks)-1)
		return article(marks[n], history, fmt.Sprintf("?n=%d&title=Tea%d", next, next))
	})
}

func TestNoPageWithContentOfItsOwnIsLost(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := &madeUpSite{Rand: rand.New(rand.NewPCG(seed, 23)), pages: Pages{}}
			parts, starts := []func(string){s.catalogue, s.calendar, s.sessions, s.wiki}, Numbered("/part", 4)
			for i, at := range starts {
				parts[(int(seed)+i*s.IntN(4))%len(parts)](at)
			}
			s.pages["/"] = Links(starts...)
			site := New(t, s.pages)
			// The first run is stopped anywhere, and the second must go on with what it has learned.
			opts := crawl.Options{Checkpoint: filepath.Join(t.TempDir(), "job.db"), Resume: true, Concurrency: 1 + s.IntN(16)}
			opts.MaxPages = 1 + s.IntN(400)
			crawlSite(t, site, opts)
			opts.MaxPages = 5000
			got := crawlSite(t, site, opts)
			equal(t, "queued at the end", got.Queued, 0)
			found := map[string]int{}
			for _, r := range got.pages {
				if _, mark, _ := strings.Cut(r.Text, "Mark "); r.DuplicateOf == "" {
					found[strings.Split(mark, ".")[0]]++
				}
			}
			for _, mark := range s.marks {
				equal(t, "originals of "+mark, found[mark], 1)
			}
			t.Log(len(s.marks), "pages of content in", got.Done, got.Traps)
		})
	}
}

func TestATrapsShapeIsAPatternThatFollowsIt(t *testing.T) {
	site := New(t, Pages{"/": Links("/list"), "/list": By(func(r *http.Request) any {
		return article("nothing", fmt.Sprint("?page=", max(1, number(r, "page"))+1))
	})})
	got := crawlSite(t, site, crawl.Options{MaxPages: 300, Explain: true})
	if len(got.Traps) != 1 || got.Dropped["trap"] != 1 || got.Queued > 0 {
		t.Fatalf("counts = %+v", got.Counts)
	}
	for shape := range got.Traps {
		equal(t, "shape", shape, site.URL+"/list?*")
		equal(t, "pages with the shape followed", crawlSite(t, site, crawl.Options{MaxPages: 300, FollowTraps: []string{shape}}).Done, 300)
	}
}

// freshWiki has noindex on every page. Only its index, which opens a level at a time, leads to the page "a:b:orphan".
func freshWiki(r *http.Request) any {
	query := r.URL.Query()
	id, head := query.Get("id"), "<meta name=robots content=noindex,nofollow>"
	switch branch := query.Get("idx"); {
	case branch == "a:b":
		return head + article("index", "?id=a:b:orphan")
	case branch == "a":
		return head + article("index of a", "?id="+id+"&idx=a:b")
	case query.Has("rev"):
		return head + article("revision r"+query.Get("rev")+id, fmt.Sprintf("?id=%s&rev=%d", id, number(r, "rev")+1))
	}
	page := head + "<link rel=canonical href='" + r.URL.String() + "'>" + article("page "+id, Numbered("?id=tea", 20)...)
	if id == "" {
		return page + "<a rel=nofollow href='?id=start&idx=a'>Index</a>"
	}
	return page + "<a rel=nofollow href='?id=" + id + "&rev=1'>History</a>"
}

func TestAWikiThatIsAllNoindexEndsWithAllItsPages(t *testing.T) {
	site := New(t, Pages{"/": By(freshWiki)})
	got := crawlSite(t, site, crawl.Options{MaxPages: 300, Concurrency: 1})
	if got.Queued > 0 || got.pages["/?id=a:b:orphan"] == nil {
		t.Errorf("counts = %+v, orphan = %v", got.Counts, got.pages["/?id=a:b:orphan"])
	}
}

func TestDuplicatesAreJudgedByWhatTheyShow(t *testing.T) {
	canonical := "<link rel=canonical href=/a>"
	site := New(t, Pages{
		"/":  Links("/a#top", "/b", "/other", "/photo1", "/photo2", "/get1", "/get2", "/map"),
		"/a": article("1"), "/b": "<nav>Menu</nav>" + article("1"), "/other": canonical + article("2"),
		"/photo1": "Photo <img src=1.jpg>", "/photo2": "Photo <img src=2.jpg>",
		"/get1": "<a href=/a?file=1>Get</a>", "/get2": "<a href=/a?file=2>Get</a>",
		"/map": "<map><area href=/region></map>", "/region": article("3"),
	})
	got := crawlSite(t, site, crawl.Options{Concurrency: 1})
	got.wantPages(t, "/", "/a", "/b", "/other", "/photo1", "/photo2", "/get1", "/get2", "/a?file=1", "/a?file=2", "/map", "/region")
	for path, r := range got.pages {
		want := ""
		if path == "/b" || strings.HasPrefix(path, "/a?") {
			want = site.URL + "/a"
		}
		equal(t, "the original of "+path, r.DuplicateOf, want)
	}
}

func TestTheManyRoutesOfOnePageDoNotCrowdOutTheSite(t *testing.T) {
	site := New(t, Pages{"/": Links("/api", "/a"), "/api": Links(Numbered("#/call", 150)...), "/a": Links("/b"), "/b": Links("/c"), "/c": "leaf"})
	crawlSite(t, site, crawl.Options{MaxPages: 5, Concurrency: 1}).wantPages(t, "/", "/api", "/a", "/b", "/c")
}

func TestHashLinksThatUnfoldTheirPageAreCutAndThoseOfAPaneAreNot(t *testing.T) {
	app := func(draw string) string {
		return `<title>Calls</title><main></main><script>
			const chosen = +location.hash.slice(2), details = (n) => "<p>Details d" + n + " of the call</p>";
			const item = (n) => "<a href='#/" + n + "'>Call number " + n + " of this long reference</a>";
			const numbers = Array.from({length: 100}, (_, i) => i + 1);
			document.querySelector("main").innerHTML = ` + draw + `</script>`
	}
	site := New(t, Pages{
		"/folds": app(`numbers.map((n) => item(n) + (n === chosen ? details(n) : "")).join("")`),
		"/pane":  app(`numbers.map(item).join("") + (chosen ? details(chosen) : "")`),
	})
	site.Add(Pages{"/to-folds": Links("/folds"), "/to-pane": Links("/pane")})
	folded := crawlSite(t, site, crawl.Options{StartURLs: []string{site.URL + "/to-folds"}, Concurrency: 4})
	if folded.Done > 20 || folded.Traps[site.URL+"/folds#*"] != 102-folded.Done {
		t.Errorf("counts = %+v", folded.Counts)
	}
	// A crawl that starts at the reference is there for its parts.
	for start, queued := range map[string]int{"/to-pane": 72, "/folds": 71} {
		got := crawlSite(t, site, crawl.Options{StartURLs: []string{site.URL + start}, Concurrency: 4, MaxPages: 30})
		if got.Queued != queued || len(got.Traps) > 0 {
			t.Errorf("from %s, counts = %+v", start, got.Counts)
		}
	}
}

func TestAgeRevisionAndFiltersMakeNoPageOfTheirOwn(t *testing.T) {
	first, second := strings.Repeat("1a", 20), strings.Repeat("2b", 20)
	var minutes atomic.Int32
	lastChanged := func(at string) string {
		return "<main><button aria-haspopup>" + at[:10] + "</button>" + article("changed in "+first[:10]) + "</main>"
	}
	site := New(t, Pages{
		"/":            Links("/note", "/note?print", "/at/"+first, "/at/"+second, "/list", "/list?owner=nobody", "/list?price=12", "/in/"+first, "/in/"+second),
		"/in/" + first: lastChanged(first), "/in/" + second: lastChanged(second),
		"/note":        By(func(*http.Request) any { return article(fmt.Sprint("written ", minutes.Add(5), " minutes ago")) }),
		"/at/" + first: article("file at " + first[:10]), "/at/" + second: article("file at " + second[:10]),
		"/list": By(func(r *http.Request) any {
			query := r.URL.Query()
			return "<form><select><option>Filter " + query.Get("owner") + query.Get("price") + "</select></form><main>" +
				article("list") + "<a href='?" + r.URL.RawQuery + "'>Again</a></main>"
		}),
	})
	want := map[string]string{"/note?print": "/note", "/at/" + second: "/at/" + first, "/list?owner=nobody": "/list", "/list?": "/list"}
	want["/in/"+second] = "/in/" + first
	for path, r := range crawlSite(t, site, crawl.Options{Concurrency: 1}).pages {
		equal(t, "the original of "+path, strings.TrimPrefix(r.DuplicateOf, site.URL), want[path])
	}
}

func TestAToolsFeedLeadsOnlyAsFarAsTheToolWould(t *testing.T) {
	const disowned = `<meta name=robots content="noindex,nofollow">`
	var entries string
	for i := range 200 {
		entries += fmt.Sprintf("<item><title>Edit %d</title><link>/w?diff=%[1]d</link></item>", i)
	}
	site := New(t, Pages{
		"/": article("front", "/Special:Edits"), "/Special:Edits": disowned + article("edits", "/feed?of=edits"),
		"/feed": Reply(200, "<rss><channel><title>Edits</title>"+entries+"</channel></rss>", "Content-Type", "application/rss+xml"),
		"/w":    By(func(r *http.Request) any { return disowned + article("diff"+r.URL.Query().Get("diff")) }),
	})
	if got := crawlSite(t, site, crawl.Options{Markdown: true, Concurrency: 1}); got.Done < 10 || got.Done > 60 {
		t.Errorf("counts = %+v", got.Counts)
	}
}
