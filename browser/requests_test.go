package browser_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/browser"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestNoSpeculativeRequestIsSent(t *testing.T) {
	t.Parallel()
	const rules = `{"prefetch": [{"urls": ["/guess/rule"]}], "prerender": [{"urls": ["/guess/prerender"]}]}`
	site := New(t, Pages{"*": "guess", "/": Reply(200, App(`<link rel=prefetch href=/guess/link><script type=speculationrules>`+rules+`</script>`, `
		document.head.append(Object.assign(document.createElement("script"), {type: "speculationrules", text: '`+rules+`'}));
		fetch("/guess/next", {headers: {"Next-Router-Prefetch": "1"}}).then(() => fetch(new Request("/guess/purpose", {headers: {Purpose: "prefetch"}})))
			.then(() => requestAnimationFrame(() => setTimeout(() => link("/a"), 500)))`),
		"Link", "</guess/header>; rel=prefetch", "Speculation-Rules", `"/guess/rules.json"`)})
	wantLinks(t, shared, site, "/a")
	for _, hit := range site.Hits("") {
		if strings.HasPrefix(hit.Path, "/guess/") {
			t.Errorf("%s was requested", hit.Path)
		}
	}
}

// The first page keeps the tab minimized for longer than Chromium gives it idle time.
func TestAnOldTabStillRunsIdleCallbacks(t *testing.T) {
	t.Parallel()
	b := start(t, browser.Options{})
	first := open(t, b, New(t, Pages{"/": Links("/first")}).URL)
	time.Sleep(11 * time.Second)
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	wantLinks(t, b, New(t, Pages{"/": App(Links("/menu"), `requestIdleCallback((time) => time.timeRemaining() >= 0 && link("/idle"))`)}), "/menu", "/idle")
}

func TestAPasswordPromptHoldsNothingUp(t *testing.T) {
	t.Parallel()
	wantLinks(t, shared, New(t, Pages{
		"/": App(`<link rel=stylesheet href=/style><script src=/code></script>`, `fetch("/data").then((r) => link("/" + r.status))`),
		"*": Reply(401, "no", "WWW-Authenticate", `Basic realm="staff"`),
	}), "/401")
}

func TestHeadersCopiedFromABrowserWork(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": App("", `get("/api").then(link)`), "/api": By(func(r *http.Request) any { return "/" + r.Header.Get("Cookie") + r.Header.Get("X-Key") })})
	headers := http.Header{"Te": {"trailers"}, "Connection": {"keep-alive"}, "Host": {"staging.test"}, "Cookie": {"a=1"}, "X-Key": {"k"}}
	wantLinks(t, start(t, browser.Options{Identity: browser.Identity{Headers: headers}}), site, "/a=1k")
}

func TestTheBrowserStartsUnderALongTemporaryFolder(t *testing.T) {
	long := filepath.Join(t.TempDir(), strings.Repeat("long", 30))
	if err := os.Mkdir(long, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", long)
	wantLinks(t, start(t, browser.Options{}), New(t, Pages{"/": Links("/a")}), "/a")
}

// The page has what React leaves on its nodes, and links to the timers in the order in which they ran.
func TestReactsHoldOnARenderIsCutShortAndNoOtherTimer(t *testing.T) {
	t.Parallel()
	wantLinks(t, shared, New(t, Pages{"/": App("<div id=app></div>", `const root = {}, order = [];
		document._reactListening1 = true;
		app.__reactContainer$1 = {stateNode: root};
		setTimeout(() => link("/" + [...order, "last"].join("-")), 500);
		setTimeout(() => order.push("own"), 400);
		root.timeoutHandle = setTimeout(() => order.push("react"), 450)`)}), "/react-own-last")
}
