package crawl_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

const password = "tea & cake"

// A doorman gives out sessions, each good for some requests.
type doorman struct {
	mu                           sync.Mutex
	lasts, left, sessions, tries int
	// mostSessions is when the password stops working.
	mostSessions int
}

func (d *doorman) signIn(given string) (session string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.tries++; given != password || d.sessions == d.mostSessions {
		return ""
	}
	d.sessions, d.left = d.sessions+1, d.lasts
	return fmt.Sprint(d.sessions)
}

func (d *doorman) admits(session string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if session != fmt.Sprint(d.sessions) || d.sessions == 1 && d.left == 0 {
		return false
	}
	d.left--
	return true
}

// membersSite sends its form by GET, so that the password is in a URL. Like many, it gives the form's visitor a new cookie.
func membersSite(t *testing.T, d *doorman, pages Pages) (*Site, *crawl.Login) {
	site := New(t, Pages{
		"/login": Reply(200, `<form action=/enter><input name=pass type=password></form>`, "Set-Cookie", "sid=guest; Path=/"),
		"/enter": By(func(r *http.Request) any {
			if session := d.signIn(r.FormValue("pass")); session != "" {
				return Reply(303, "", "Location", "/", "Set-Cookie", "sid="+session+"; Path=/; HttpOnly")
			}
			return Reply(403, "Wrong password <input type=password>")
		}),
		"*": By(func(r *http.Request) any {
			switch cookie, err := r.Cookie("sid"); {
			case err != nil || !d.admits(cookie.Value):
				return Redirect("/login?next=" + r.URL.Path)
			case pages[r.URL.Path] != nil:
				return pages[r.URL.Path]
			}
			return pages["*"]
		}),
	})
	return site, &crawl.Login{URL: site.URL + "/login", Until: "#me", Steps: []crawl.Step{{Fill: "[name=pass]", With: password}, {Press: "Enter"}}}
}

func TestALostSessionIsRenewedOnce(t *testing.T) {
	t.Parallel()
	paths := Numbered("/p/", 14)
	for name, opts := range map[string]crawl.Options{
		"auto":     {},
		"always":   {Load: load.Options{Render: load.Always}},
		"wait-for": {Router: crawl.Router{DefaultSpec: crawl.Spec{WaitFor: "#me"}}},
		"files":    {Download: []string{"*/p/*"}, DownloadDir: t.TempDir()},
	} {
		t.Run(name, func(t *testing.T) {
			d := &doorman{lasts: 9, mostSessions: 9}
			pages := Pages{"/": App("<b id=me>Ann</b>"+Links(append(paths, "/admin", "/logout")...), ""), "/admin": Reply(403, ""), "*": App("<b id=me>Ann</b>", "")}
			if name == "files" {
				pages["*"] = Reply(200, "%PDF", "Content-Type", "application/pdf")
			}
			site, login := membersSite(t, d, pages)
			opts.Login, opts.Concurrency = login, 4
			got := crawlSite(t, site, opts)
			got.wantPages(t, append(paths, "/", "/admin")...)
			for _, path := range paths {
				if record := got.pages[path]; record.Text != "Ann" && record.File == nil || record.Incomplete || record.Error != "" {
					t.Errorf("%s = %+v", path, record)
				}
			}
			got.wantError(t, "/admin", "403")
			equal(t, "logins", d.tries, 2)
		})
	}
}

// The app keeps its token in local storage, and draws the form in place of any page.
func TestAnAppsTokenIsRenewed(t *testing.T) {
	t.Parallel()
	d, paths := &doorman{lasts: 12, mostSessions: 9}, Numbered("/p/", 20)
	site := New(t, Pages{
		"/api/token": By(func(r *http.Request) any { return d.signIn(r.FormValue("pass")) }),
		"/api/page": By(func(r *http.Request) any {
			if !d.admits(r.FormValue("token")) {
				return Reply(401, `<input type=password><button onclick=enter()>Go</button>`)
			}
			return "<b id=me>" + r.FormValue("path") + "</b>" + Links(paths...)
		}),
		"*": App("<main id=view></main>", `let token = localStorage.token;
			const draw = async () => (view.innerHTML = await get("/api/page?token=" + token + "&path=" + location.pathname));
			const enter = async () => draw(token = localStorage.token = await get("/api/token?pass=" + encodeURIComponent(view.firstChild.value)));
			onpopstate = draw; draw()`),
	})
	login := &crawl.Login{URL: site.URL + "/login", Until: "#me", Steps: []crawl.Step{{Fill: "input", With: password}, {Click: "button"}}}
	got := crawlSite(t, site, crawl.Options{Login: login, Concurrency: 3})
	got.wantPages(t, append(paths, "/")...)
	for path, record := range got.pages {
		equal(t, path+" is drawn", strings.HasPrefix(record.Text, path), true)
	}
	equal(t, "logins", d.tries, 2)
}

func TestARefusedPasswordIsTriedOnce(t *testing.T) {
	t.Parallel()
	for sessions := range 2 {
		t.Run(fmt.Sprint("after ", sessions), func(t *testing.T) {
			t.Parallel()
			d := &doorman{lasts: 4, mostSessions: sessions}
			site, login := membersSite(t, d, Pages{"*": "<b id=me>Ann</b>" + Links(Numbered("/p/", 20)...)})
			crawler, err := crawl.New(t.Context(), crawl.Options{StartURLs: []string{site.URL}, Login: login, Concurrency: 4})
			if err != nil {
				t.Fatal(err)
			}
			defer crawler.Close()
			err = crawler.Run(t.Context(), func(record *crawl.Record) error {
				equal(t, "the error of "+record.URL, record.Error, "")
				return nil
			})
			if !errors.Is(err, crawl.ErrLoginFailed) || errors.Is(err, crawl.ErrLoginLost) != (sessions > 0) || strings.Contains(err.Error(), "cake") {
				t.Errorf("the run ended with %v", err)
			}
			equal(t, "logins", d.tries, sessions+1)
		})
	}
}

func TestAHiddenMarkerIsNoLogin(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"*": App(`<b id=me hidden>Ann</b><input type=password><button onclick="me.hidden = this.previousSibling.value !== 'right'">Go</button>`, "")})
	for given, works := range map[string]bool{"right": true, "wrong": false} {
		login := &crawl.Login{URL: site.URL + "/login", Until: "#me", Steps: []crawl.Step{{Fill: "input", With: given}, {Click: "button"}}}
		equal(t, "the "+given+" password fails", errors.Is(signInOnly(t, site, login), crawl.ErrLoginFailed), !works)
	}
}

func TestATokenInTheLoginsPathIsNotShown(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"*": "<button>Go</button>"})
	err := signInOnly(t, site, &crawl.Login{URL: site.URL + "/magic/7f3a9c0de1", Until: "#me", Steps: []crawl.Step{{Click: "button"}}})
	if !errors.Is(err, crawl.ErrLoginFailed) || strings.Contains(err.Error(), "7f3a") {
		t.Errorf("got %v", err)
	}
}

func signInOnly(t *testing.T, site *Site, login *crawl.Login) error {
	scraper, err := crawl.NewScraper(t.Context(), crawl.Options{Login: login, Load: load.Options{Browser: browser.Options{Timeout: 8 * time.Second}}})
	if err != nil {
		t.Fatal(err)
	}
	defer scraper.Close()
	_, err = scraper.Scrape(t.Context(), &extract.Request{URL: site.URL})
	return err
}

func TestAskRenewsALostSession(t *testing.T) {
	t.Parallel()
	d := &doorman{lasts: 3, mostSessions: 9}
	site, login := membersSite(t, d, Pages{"*": "<b id=me>Ann</b>"})
	crawler, err := crawl.New(t.Context(), crawl.Options{StartURLs: []string{site.URL}, Login: login, IgnoreRobots: true})
	if err != nil {
		t.Fatal(err)
	}
	defer crawler.Close()
	for _, path := range Numbered("/img/", 6) {
		if answer, err := crawler.Ask(t.Context(), &extract.Request{URL: site.URL + path}, crawl.AskOptions{}); err != nil || answer.URL != site.URL+path {
			t.Errorf("%s: got %+v, %v", path, answer, err)
		}
	}
	equal(t, "logins", d.tries, 2)
}

// These sites show no form when the session is lost.
func TestAQuietlyLostSessionIsRenewed(t *testing.T) {
	t.Parallel()
	paths := Numbered("/p/", 16)
	for _, name := range []string{"the guest's page", "a refused request"} {
		t.Run(name, func(t *testing.T) {
			d := &doorman{lasts: 9, mostSessions: 9}
			site, login := membersSite(t, d, nil)
			forMembers := func(otherwise any) http.HandlerFunc {
				return By(func(r *http.Request) any {
					if cookie, err := r.Cookie("sid"); err != nil || !d.admits(cookie.Value) {
						return otherwise
					}
					if name == "a refused request" && strings.Contains(r.Referer(), "/p/") {
						return "Ann"
					}
					return "<b id=me>Ann</b>" + Links(paths...)
				})
			}
			site.Add(Pages{"*": forMembers("Guest")})
			if name == "a refused request" {
				site.Add(Pages{"*": App("", `get("/api").then((html) => (document.body.innerHTML = html))`), "/api": forMembers(Reply(401, "Error"))})
			}
			got := crawlSite(t, site, crawl.Options{Login: login, Concurrency: 3})
			for _, path := range paths {
				equal(t, path+" is a member's", strings.HasPrefix(got.pages[path].Text, "Ann"), true)
			}
			equal(t, "logins", d.tries, 2)
		})
	}
}
