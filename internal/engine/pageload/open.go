package pageload

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/selectors"
)

// A Visit asks for one page of a crawl.
type Visit struct {
	Request *extract.Request
	Spec    live.Spec
	Guard   fetch.Guard
	// Document is the response, if an earlier Visit has fetched it.
	Document *fetch.Exchange
	// InFull rules shortcuts out.
	InFull bool
	// RunScripts rules out only plain HTTP, for a page that has scripts.
	RunScripts bool
}

func (l *Loader) newPage(v Visit, mount *folder.Server) *Page {
	if judge := v.Guard.Redirect; mount != nil && judge != nil {
		v.Guard.Redirect = func(url string) error { return judge(mount.Published(url)) }
	}
	r := v.Request
	request := fetch.Request{URL: mount.Local(r.URL), Method: r.Method, Headers: r.Headers, Payload: r.Payload, MaxSize: l.maxSize, Guard: v.Guard}
	to := tab.Destination{Request: request, Document: v.Document}
	if wants := v.Spec.WantsResponse; wants != nil {
		to.WantsResponse = func(url string) bool { return wants(mount.Published(url)) }
	}
	return &Page{loader: l, mount: mount, plan: live.Plan{Destination: to, Spec: v.Spec}}
}

// wallsInARow is how often plain HTTP must fail where the browser does not, before a site stays in the browser.
const wallsInARow = 3

// fetch gets the document, and reports whether it has yet to be rendered. If plain HTTP is not to be
// used, or is turned away, the browser has fetched and rendered it.
func (p *Page) fetch(ctx context.Context) (needsRendering bool, err error) {
	l, origin := p.loader, weburl.Origin(p.plan.URL)
	if p.plan.Document != nil {
		return p.inspect()
	}
	walls, _ := l.walled.Get(origin)
	if walls >= wallsInARow || l.render == Always {
		return false, p.render(ctx, p.plan)
	}
	document, err := l.client.Document(ctx, p.plan.Request)
	if (errors.Is(err, fetch.ErrNeedsBrowser) || err == nil && document.MayBeWall()) && l.render == Auto && p.plan.IsGet() {
		browserErr := p.render(ctx, p.plan)
		if browserErr == nil && p.Response().Status < http.StatusBadRequest {
			// A 503 or a bad response may be a passing fault, and a 403 is not.
			if walls++; err == nil && document.Status == http.StatusForbidden {
				walls = wallsInARow
			}
			l.walled.Add(origin, walls)
		}
		// With no browser to be had, plain HTTP's answer stands.
		if _, missing := errors.AsType[*process.StartError](browserErr); !missing {
			return false, browserErr
		}
	}
	if err != nil {
		return false, err
	}
	if walls > 0 {
		l.walled.Remove(origin)
	}
	p.plan.Document = document
	return p.inspect()
}

// inspect parses the document, and reports whether a browser might make something else of it.
func (p *Page) inspect() (needsRendering bool, err error) {
	l, header := p.loader, p.plan.Document.Header
	if p.plan.URL = p.plan.Document.URL; len(p.plan.Document.Body) == 0 {
		return false, nil
	}
	if err := p.parse(); errors.Is(err, selectors.ErrTooDeep) && l.render == Auto {
		return true, nil
	} else if err != nil || l.render == Never {
		return false, err
	}
	p.activity = content.Inspect(p.document.Root(), p.plan.URL)
	p.activity.Refreshes = p.activity.Refreshes || header.Get("Refresh") != ""
	p.activity.Embeds = p.activity.Embeds || p.activity.Refreshes || strings.Contains(header.Get("Content-Type"), "xhtml")
	// Scrolling draws nothing where no script runs.
	option := l.browserOption(p.plan.Spec)
	return p.activity.Runs || p.activity.Embeds || option != "" && option != scrollOption || p.stylesMatter(), nil
}

func (p *Page) parse() (err error) {
	fetched := p.plan.Document
	p.document, err = selectors.ParseHTML(bytes.NewReader(fetched.Body), p.plan.URL, fetched.Header.Get("Content-Type"))
	return err
}

// render shows the page in the browser, in place of any earlier showing.
func (p *Page) render(ctx context.Context, plan live.Plan) (err error) {
	p.Close()
	p.inert, p.content, p.firstTextLength = nil, nil, 0
	p.live, err = p.loader.browser.Open(ctx, plan)
	return err
}
