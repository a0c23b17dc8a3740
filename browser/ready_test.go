package browser_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/yoink-browser/yoink/browser"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

const slow = 300 * time.Millisecond

// fading adds a paragraph p after the load, and two classes that fade it out.
const fading = `var p = document.createElement("p");
	p.innerHTML = "<style>@keyframes out { to { opacity: 0 } } .animated { animation: out .3s } .faded { opacity: 0; transition: opacity .3s }</style>Wait";
	onload = () => setTimeout(() => document.body.append(p));`

// socket greets, and answers the first message with a link.
var socket http.HandlerFunc = func(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	_ = conn.Write(r.Context(), websocket.MessageText, []byte("hello"))
	_, _, _ = conn.Read(r.Context())
	time.Sleep(slow)
	_ = conn.Write(r.Context(), websocket.MessageText, []byte("/late"))
	_, _, _ = conn.Read(r.Context())
}

// Each page shows a menu at once, so that a wait cannot pass by holding on until there is some link.
func TestWaitsForLateLinks(t *testing.T) {
	t.Parallel()
	helpers := Pages{
		"/data": After(slow, "/late"), "/socket": socket,
		"/events":   Drip("text/event-stream", slow, "event: item\ndata: /late\n\n"),
		"/lines":    Drip("text/plain", slow, "/late\n"),
		"/outer.js": After(slow, Script(`import "/inner.js"`)), "/inner.js": After(slow, Script(`link("/late")`)),
		"/worker.js":  Script(`onmessage = () => fetch("/data").then((r) => r.text()).then(postMessage)`),
		"/service.js": Script(`onactivate = (e) => e.waitUntil(clients.claim()); onfetch = (e) => e.request.url.endsWith("/made-up") && e.respondWith(fetch("/data"))`),
		"/chatty.js":  Script(`postMessage(""); setTimeout(() => postMessage(""), 200); fetch("/data").then((r) => r.text()).then(postMessage)`),
		"/shared.js":  Script(`onconnect = ({ports: [port]}) => { port.onmessage = () => setTimeout(() => port.postMessage("/late"), 1300); port.postMessage("") }`),
		"/mock.js":    Script(`onmessage = (e) => e.waitUntil(fetch("/data").then((r) => r.text()).then((href) => e.source.postMessage(href)))`),
		"/greeting":   Drip("text/event-stream", slow, "data:\n\n", "data: /late\n\n"),
		"/font":       After(slow, "not a font"),
		"/style.css":  After(slow, Reply(200, "", "Content-Type", "text/css")),
		"/framed":     App("", `get("/data").then((href) => parent.postMessage(href))`),
		"/stall":      Never,
	}
	for name, script := range map[string]string{
		"fetch after load":         `onload = () => get("/data").then(link)`,
		"chain of requests":        `(async () => { for (const n of [1, 2, 3, 4]) await get("/data?" + n); link("/late") })()`,
		"xhr":                      `const x = new XMLHttpRequest(); x.onload = () => link(x.response); x.open("GET", "/data"); x.send()`,
		"chain of timers":          `let n = 0; (function next() { ++n < 5 ? setTimeout(next, 400) : link("/late") })()`,
		"timer given as text":      `setTimeout("link('/late')", 300)`,
		"interval that clears":     `let n = 0; const id = setInterval(() => ++n == 5 && (clearInterval(id), link("/late")), 150)`,
		"poll until done":          `let n = 0; const id = setInterval(async () => { const href = await get("/data"); ++n == 3 && (clearInterval(id), link(href)) }, 700)`,
		"awaited frames":           `(async () => { for (let n = 0; n < 20; n++) await new Promise(requestAnimationFrame); link("/late") })()`,
		"message channel":          `const {port1, port2} = new MessageChannel(); let n = 0; port1.onmessage = () => ++n < 3000 ? port2.postMessage(0) : link("/late"); port2.postMessage(0)`,
		"posted task":              `scheduler.postTask(() => link("/late"), {delay: 300, priority: "background"})`,
		"nested import":            `import("/outer.js")`,
		"style sheet's onload":     `document.head.append(Object.assign(document.createElement("link"), {rel: "stylesheet", href: "/style.css", onload: () => link("/late")}))`,
		"stream reader":            `fetch("/lines").then((r) => r.body.pipeThrough(new TextDecoderStream()).getReader().read()).then(({value}) => link(value))`,
		"stream iterator":          `fetch("/lines").then(async (r) => { for await (const part of r.body) return link(new TextDecoder().decode(part)) })`,
		"named event":              `new EventSource("/events").addEventListener("item", (e) => link(e.data))`,
		"socket's answer":          `const s = new WebSocket("/socket"); s.onmessage = ({data}) => data == "hello" ? s.send("list") : link(data)`,
		"worker's answer":          `const w = new Worker("/worker.js"); w.onmessage = (e) => link(e.data); w.postMessage(0)`,
		"service worker's answer":  `navigator.serviceWorker.oncontrollerchange = () => get("/made-up").then(link); navigator.serviceWorker.register("/service.js")`,
		"worker's progress":        `new Worker("/chatty.js").onmessage = ({data}) => data && link(data)`,
		"event after a greeting":   `new EventSource("/greeting").onmessage = ({data}) => data && link(data)`,
		"shared worker's answer":   `const {port} = new SharedWorker("/shared.js"); port.onmessage = ({data}) => data ? link(data) : port.postMessage(0)`,
		"service worker's message": `const w = navigator.serviceWorker; w.onmessage = (e) => link(e.data); w.register("/mock.js"); w.ready.then((r) => r.active.postMessage(0))`,
		"lock that is kept":        `navigator.locks.request("session", () => new Promise(() => link("/late")))`,
		"awaited font":             `new FontFace("f", "url(/font)").load().catch(() => link("/late"))`,
		"fonts in use":             `document.write("<style>@font-face { font-family: f; src: url(/font) }</style><p style=font-family:f>Hi"); document.fonts.ready.then(() => link("/late"))`,
		"browser's own answers":    `(async () => { await navigator.userAgentData.getHighEntropyValues(["model"]); await navigator.mediaDevices.enumerateDevices(); await indexedDB.databases(); await caches.has("c"); link("/late") })()`,
		"private file":             `navigator.storage.getDirectory().then((d) => d.getFileHandle("f", {create: true})).then((f) => f.getFile()).then(() => link("/late"))`,
		"encoded canvas":           `const c = document.createElement("canvas"); c.getContext("2d").fillRect(0, 0, 9, 9); c.toBlob((blob) => createImageBitmap(blob).then(() => link("/late")))`,
		"refused notifications":    `Notification.requestPermission().then(() => link("/late"))`,
		"indexed database":         `const o = indexedDB.open("d"); o.onupgradeneeded = () => o.result.createObjectStore("s"); o.onsuccess = () => { o.result.transaction("s").objectStore("s").get(1).onsuccess = () => link("/late") }`,
		"intersection observer":    `new IntersectionObserver(() => get("/data").then(link)).observe(document.body)`,
		"awaited animation":        `document.body.animate({opacity: [0, 1]}, 300).finished.then(() => link("/late"))`,
		"end of a CSS animation":   fading + `p.addEventListener("animationend", () => link("/late")); p.className = "animated"`,
		"end of a transition":      fading + `get("/data").then(() => { p.className = "faded"; p.ontransitionend = () => link("/late") })`,
		"handler in an attribute":  fading + `p.setAttribute("onanimationend", "link('/late')"); p.className = "animated"`,
		"refused position":         `navigator.geolocation.getCurrentPosition(() => {}, () => link("/late"))`,
		"timer after a long task":  `setTimeout(() => { for (const end = Date.now() + 5500; Date.now() < end;); setTimeout(() => link("/late"), 300) }, 600)`,
		"view transition":          `document.startViewTransition(() => link("/late"))`,
		"image's onload":           `document.body.append(Object.assign(new Image(), {src: "/a.png", onload: () => link("/late")}))`,
		"preloaded image":          `const image = new Image(); image.onload = () => link("/late"); image.src = "/a.png"`,
		"message from a frame":     `onmessage = (e) => link(e.data); document.body.append(Object.assign(document.createElement("iframe"), {src: "/framed"}))`,
		"onload behind an image":   `document.write("<img src=/stall>"); onload = () => link("/late")`,
		"rewritten document":       `onload = () => { document.open(); document.write('<a href="/menu"></a>'); document.close(); get("/data").then(link) }`,
		"broken built-ins":         `setTimeout(() => link("/late"), 300); WeakMap.prototype.get = EventTarget.prototype.dispatchEvent = Promise.prototype.then = Reflect.apply = null; Object.prototype.toJSON = () => 1; setTimeout(() => {})`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := New(t, helpers)
			site.Add(Pages{"/": App(Links("/menu"), script)})
			wantLinks(t, shared, site, "/menu", "/late")
		})
	}
}

func TestSeesWhatAVisitorWould(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		pages Pages
		want  string
	}{
		"splash screen":           {Pages{"/": App("Loading", `setTimeout(() => link("/late"), 3000)`)}, "/late"},
		"fading splash screen":    {Pages{"/": App(`<style>@keyframes out { to { opacity: 0 } }</style><p id=s style="animation: out .3s">Hello`, `s.onanimationend = () => link("/late")`)}, "/late"},
		"long polling":            {Pages{"/": App(Links("/ok"), `(function again() { get("/poll?" + Date.now()).then(again) })()`), "/poll": After(slow, "no news")}, "/ok"},
		"script redirect":         {Pages{"/": App("", `location = "/next/"`), "/next/": After(slow, App("", `link("x")`))}, "/next/x"},
		"refresh header":          {Pages{"/": Reply(200, "wait", "Refresh", "1; url=/next/"), "/next/": Links("x")}, "/next/x"},
		"meta refresh":            {Pages{"/": `<meta http-equiv=refresh content="1; URL='/next/'">` + Links("/no"), "/next/": Links("x")}, "/next/x"},
		"page that starts a file": {Pages{"/": App(Links("/ok"), `location = "/f.zip"`), "/f.zip": Reply(200, "PK", "Content-Type", "application/zip")}, "/ok"},
		"closed root by script":   {Pages{"/": App("<p id=h></p>", `const root = h.attachShadow({mode: "closed"}); link(h.shadowRoot || root.mode != "closed" ? "/seen" : "/in", root)`)}, "/in"},
		"closed root in HTML":     {Pages{"/": `<p><template shadowrootmode="closed"><a href="/in">x</a></template></p>`}, "/in"},
		"srcdoc frame":            {Pages{"/": `<iframe srcdoc="<a href=/in>x</a>"></iframe>`}, "/in"},
		"frame written by script": {Pages{"/": App("<iframe id=f></iframe>", `f.contentDocument.write("<a href=/in>x</a>"); f.contentDocument.close()`)}, "/in"},
		"frame with no scripts":   {Pages{"/": `<iframe sandbox src=/f/></iframe>`, "/f/": Links("in")}, "/f/in"},
		"lazy frame far down":     {Pages{"/": `<p style="height: 30000px"></p><iframe loading=lazy src=/f/></iframe>`, "/f/": Links("in")}, "/f/in"},
		"frame that fails":        {Pages{"/": Links("/ok") + `<iframe src=/f></iframe>`, "/f": Reply(200, Links("/no"), "X-Frame-Options", "deny")}, "/ok"},
		"dialogs":                 {Pages{"/": App("", `alert(1); link("/" + confirm(2) + prompt(3))`)}, "/falsenull"},
		"endless message loop":    {Pages{"/": App(Links("/ok"), `const {port1, port2} = new MessageChannel(); port1.onmessage = () => port2.postMessage(0); port2.postMessage(0)`)}, "/ok"},
		"endless timers":          {Pages{"/": App(Links("/ok"), `(function again() { get("/poll?" + Math.random()).then(() => setTimeout(again, 50)) })()`), "/poll": "no news"}, "/ok"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			page := wantLinks(t, shared, New(t, test.pages), test.want)
			if warnings := page.Warnings(); len(warnings) > 0 {
				t.Errorf("warnings = %v, want none", warnings)
			}
		})
	}
}

func TestFramesOfOtherSites(t *testing.T) {
	t.Parallel()
	for name, args := range map[string][]string{"in one process": {"--disable-site-isolation-trials"}, "each in its own": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := New(t, Pages{"/back/": App("", `setTimeout(() => link("inner"), 300)`)})
			other := NewOther(t, Pages{
				"/f/":   App(`<iframe src="`+site.URL+`/back/"></iframe><p id=h></p>`, `get("/data").then((href) => link(href, h.attachShadow({mode: "closed"})))`),
				"/data": After(slow, "middle"),
			})
			site.Add(Pages{"/": Links("/outer") + `<iframe src="` + other.URL + `/f/"></iframe>`})
			wantLinks(t, start(t, browser.Options{Args: args}), site, "/outer", other.URL+"/f/middle", "/back/inner")
		})
	}
}

func TestAnotherSitesSpinningFrameCostsOnlyItself(t *testing.T) {
	t.Parallel()
	other := NewOther(t, Pages{"/": App("", "for (;;);")})
	page := wantLinks(t, start(t, browser.Options{}), New(t, Pages{"/": Links("/ok") + `<iframe src="` + other.URL + `"></iframe>`}), "/ok")
	if warnings := strings.Join(page.Warnings(), "\n"); !strings.Contains(warnings, other.URL) {
		t.Errorf("warnings = %q, want one that names the frame", warnings)
	}
}

func TestGivesUpOnAStalledThirdParty(t *testing.T) {
	t.Parallel()
	for name, markup := range map[string]string{
		"script that blocks the parser": `<script src="%s"></script>`,
		"deferred script":               `<script defer src="%s"></script>`,
		"script that holds back onload": `<script async src="%s"></script>`,
		"style sheet":                   `<link rel=stylesheet href="%s">`,
		"frame":                         `<iframe src="%s"></iframe>`,
		"request":                       `<script>fetch("%s")</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stalled := NewOther(t, Pages{"*": Never}).URL + "/t"
			site := New(t, Pages{"/": App(strings.ReplaceAll(markup, "%s", stalled)+Links("/menu"), `onload = () => link("/late")`)})
			page := wantLinks(t, shared, site, "/menu", "/late")
			if warnings := strings.Join(page.Warnings(), "\n"); !strings.Contains(warnings, stalled) {
				t.Errorf("warnings = %q, want one that names %s", warnings, stalled)
			}
		})
	}
}

func TestWaitsForASlowThirdPartyThatDrawsThePage(t *testing.T) {
	t.Parallel()
	cdn := NewOther(t, Pages{"/app.js": After(5500*time.Millisecond, Script(`document.write("<a href=/drawn>x</a>")`))})
	wantLinks(t, shared, New(t, Pages{"/": `<body><script src="` + cdn.URL + `/app.js"></script>`}), "/drawn")
}

func TestWaitFor(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": App(Links("/menu"), `setTimeout(() => link("/late").id = "x", 2500)`), "/none": Links("/menu")})
	b := start(t, browser.Options{WaitFor: "#x", Timeout: 8 * time.Second})
	wantLinks(t, b, site, "/menu", "/late")
	if _, err := b.Open(t.Context(), site.URL+"/none"); err == nil || !strings.Contains(err.Error(), "Options.WaitFor #x") {
		t.Errorf("err = %v, want one that names the selector", err)
	}
}
