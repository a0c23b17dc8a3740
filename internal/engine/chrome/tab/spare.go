package tab

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/cdproto/target"

	"github.com/yoink-browser/yoink/internal/web/identity"
)

// warmUp has a new process load its fonts, and the code that parses, styles and lays out a page.
const warmUp = `if (document.body) { document.body.innerHTML = '<style>p{display:flex;font-family:sans-serif}ul{display:grid;font-family:system-ui}</style>' +
	'<h1>A</h1><p>A <b>b</b></p><ul><li><a href="#">A</a> <b>b</b></ul>';
document.body.offsetHeight; document.body.innerHTML = "" }`

// OpenSpare opens the group's first tab ahead of its first page.
func (g *Group) OpenSpare(ctx context.Context) (*Tab, error) {
	g.Take(ctx, "")
	defer g.Warmed()
	if g.FirstTab == "" {
		// Minimized from the start, it never draws its blank page.
		size := g.settings.Identity.Viewport
		params := target.CreateTargetParams{
			URL: "about:blank", BrowserContextID: g.ID, NewWindow: new(true), WindowState: "minimized", Width: int64(size.X), Height: int64(size.Y),
		}
		created, err := cdp.Call(ctx, g.Session, target.CreateTarget, params)
		if g.FirstTab = created.TargetID; err != nil {
			return nil, err
		}
	}
	t, err := g.NewTab(ctx)
	if err != nil {
		return nil, err
	}
	// A new document runs our scripts, and the process keeps them compiled.
	if err := send(ctx, t.root, page.Navigate, page.NavigateParams{URL: "about:blank"}); err != nil {
		return nil, err
	}
	if err := send(ctx, t.root, runtime.Evaluate, runtime.EvaluateParams{Expression: warmUp}); err != nil {
		return nil, err
	}
	t.idleTimer = time.AfterFunc(0, func() {}) // the pool stops it
	g.pool.giveBack(t, false)
	return t, nil
}

// Assign gives a spare tab's group to a visitor. Its identity may differ from the group's only in headers, cookies and Insecure.
func (t *Tab) Assign(ctx context.Context, id *identity.Identity) error {
	g := t.group
	t.mu.Lock()
	g.settings.Identity, g.cookies.jar = id, id.Jar.Watch()
	t.mu.Unlock()
	context.AfterFunc(g.Life, g.cookies.jar.Stop)
	if id.Insecure {
		if err := send(ctx, t.root, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true}); err != nil {
			return err
		}
	}
	if !t.interceptsAll() {
		return nil
	}
	return send(ctx, t.root, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
}
