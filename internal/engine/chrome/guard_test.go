package chrome_test

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/internal/engine/chrome"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/internal/web/egress"
)

func start(t *testing.T) *chrome.Browser {
	t.Helper()
	b, err := browser.New(t.Context(), browser.Options{Lazy: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = b.Close() })
	return (*chrome.Browser)(b)
}

// startWithPublic returns a browser to which these sites alone are public.
func startWithPublic(t *testing.T, public ...*Site) *browser.Browser {
	b := start(t)
	b.Config().Identity.Egress.IsPublic = func(address netip.AddrPort) bool {
		return slices.ContainsFunc(public, func(site *Site) bool { return strings.HasSuffix(site.URL, fmt.Sprint(":", address.Port())) })
	}
	return (*browser.Browser)(b)
}

func awaitText(t *testing.T, b *browser.Browser, url, want string) {
	t.Helper()
	page, err := b.Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer page.Close()
	Await(t, time.Minute, want, func() bool {
		read, _ := page.Content(t.Context())
		return strings.Contains(read.Text, want)
	})
}

func TestAPublicPageReachesNothingPrivateInChromium(t *testing.T) {
	t.Parallel()
	tcp, udp, contacts := PrivateServer(t)
	public := New(t, Pages{
		"/":          App(Links("/"), "(async () => {"+fmt.Sprintf(TryEveryWay, tcp, udp)+"})()"),
		"/away":      Redirect("http://" + tcp + "/"),
		"/worker.js": Script(fmt.Sprintf(`oninstall = (event) => event.waitUntil(fetch("http://%s/", {mode: "no-cors"}).catch(() => {}))`, tcp)),
	})
	inside := New(t, Pages{"/": App("", `get("/data").then((text) => document.body.append(text))`), "/data": "ours", "/out": Redirect(public.URL + "/")})
	b := startWithPublic(t, public)
	// A private page that came first must not open the way, and nor may one that leads to the public page.
	awaitText(t, b, inside.URL, "ours")
	awaitText(t, b, public.URL, "Tried all")
	awaitText(t, b, inside.URL+"/out", "Tried all")
	if _, err := b.Open(t.Context(), public.URL+"/away"); !errors.Is(err, egress.ErrPrivate) {
		t.Errorf("a redirect gave %v", err)
	}
	if n := contacts.Load(); n > 0 {
		t.Errorf("the private server was reached %d times", n)
	}
}

func TestAPublicFrameInAPrivatePageReachesNothingPrivateInChromium(t *testing.T) {
	t.Parallel()
	// A frame of the same site shares its page's process.
	for name, newSite := range map[string]func(testing.TB, Pages) *Site{"another site": NewOther, "the same site": New} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tcp, _, contacts := PrivateServer(t)
			inside := New(t, nil)
			public := newSite(t, Pages{
				"/":          App(`<script src="http://`+tcp+`/a.js"></script><iframe></iframe>`, fmt.Sprintf(tryFromAFrame, tcp)),
				"/worker.js": Script(`new WebSocket("ws://` + tcp + `").onerror = () => postMessage(1)`),
				"/moved":     Redirect("/leaving"),
				"/leaving":   App("", `location = "/"`),
			})
			inside.Add(Pages{
				"/": App(`<iframe src="`+public.URL+`/moved"></iframe>`, `onmessage = (event) =>
					new WebSocket("ws://" + location.host + "/socket").onerror = () => document.body.append(event.data)`),
			})
			awaitText(t, startWithPublic(t, public), inside.URL, "Tried")
			if n, own := contacts.Load(), len(inside.Hits("/socket")); n > 0 || own != 1 {
				t.Errorf("the private server was reached %d times, and the page's own socket %d times", n, own)
			}
		})
	}
}

const tryFromAFrame = `const tcp = %q, url = "http://" + tcp + "/";
const ended = (target, ...events) => new Promise((done) => events.forEach((event) => target.addEventListener(event, done)));
Promise.allSettled([
  () => fetch(url, {mode: "no-cors"}), () => ended(new EventSource(url), "error"),
  () => ended(new WebSocket("ws://" + tcp), "error"), () => ended(new frames[0].WebSocket("ws://" + tcp), "error"),
  () => ended(new Worker("/worker.js"), "message", "error"), () => navigator.serviceWorker.register("/worker.js"),
  async () => {
    const server = {urls: "turn:" + tcp + "?transport=tcp", username: "a", credential: "b"};
    const peer = new frames[0].RTCPeerConnection({iceServers: [server]});
    peer.createDataChannel("");
    await peer.setLocalDescription();
    await new Promise((done) => setTimeout(done, 1000));
  },
].map(async (way) => way())).then(() => parent.postMessage("Tried", "*"))`

func TestTheGatewaysFaultIsNamedInChromium(t *testing.T) {
	t.Parallel()
	closed := httptest.NewServer(nil)
	closed.Close()
	_, err := startWithPublic(t, &Site{URL: closed.URL}).Open(t.Context(), closed.URL)
	if !fetch.MayPass(err) || !strings.Contains(err.Error(), "refused") || strings.Contains(err.Error(), "proxy") {
		t.Errorf("err = %v, want a refused connection", err)
	}
}
