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
	// ReferrerPolicy is that of the Request's source.
	ReferrerPolicy string
	// Document is the response, if an earlier Visit has fetched it.
	Document *fetch.Exchange
	// InFull rules shortcuts out.
	InFull bool
	// RunScripts rules out only plain HTTP, for a page that has scripts.
	RunScripts bool
	// BeforeSending is tab.Destination's.
	BeforeSending func() error
}

func (l *Loader) newPage(v Visit, mount *folder.Server) *Page {
	if judge := v.Guard.Redirect; mount != nil && judge != nil {
		v.Guard.Redirect = func(url string) error { return judge(mount.Published(url)) }
	}
	r := v.Request
	request := fetch.Request{URL: mount.Local(r.URL), Method: r.Method, Headers: r.Headers, Payload: r.Payload, MaxSize: l.maxSize, Guard: v.Guard}
	request.Source, request.Converter = mount.Local(r.Source), v.Spec.Converter
	request.Referrer = fetch.Referrer{URL: request.Source, Policy: fetch.LinkPolicy(r.Rel, r.Cues, v.ReferrerPolicy)}
	to := tab.Destination{Request: request, Document: v.Document, BeforeSending: v.BeforeSending}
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
		return p.inspect(ctx)
	}
	walls, _ := l.walled.Get(origin)
	if walls >= wallsInARow || l.render == Always {
		return false, p.renderUnlessFile(ctx)
	}
	document, err := l.client.Document(ctx, p.plan.Request)
	if (errors.Is(err, fetch.ErrNeedsBrowser) || err == nil && document.MayBeWall()) && l.render != Never && p.plan.IsGet() {
		browserErr := p.renderUnlessFile(ctx)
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
	return p.inspect(ctx)
}

// inspect parses the document, and reports whether a browser might make something else of it.
func (p *Page) inspect(ctx context.Context) (needsRendering bool, err error) {
	if p.Converted() != nil {
		return false, p.parseConverted()
	}
	l, header := p.loader, p.plan.Document.Header
	if p.plan.URL = p.plan.Document.URL; len(p.plan.Document.Body) == 0 {
		return false, nil
	}
	if l.render != Never && content.NeedsDetection(p.plan.Document.Body, header.Get("Content-Type")) {
		return true, nil
	}
	// Only the search for a shortcut needs the tree of a page that the browser will parse anyway.
	if l.render == Auto && content.HasScript(p.plan.Document.Body) {
		return true, nil
	}
	err = p.parse()
	if errors.Is(err, selectors.ErrTooDeep) && l.render != Never {
		return true, nil
	}
	if err != nil || l.render == Never {
		return false, err
	}
	p.activity = content.Inspect(p.document.Root(), p.plan.URL)
	p.activity.Refreshes = p.activity.Refreshes || header.Get("Refresh") != ""
	p.activity.Embeds = p.activity.Embeds || p.activity.Refreshes || strings.Contains(header.Get("Content-Type"), "xhtml")
	// Scrolling draws nothing where no script runs.
	option := l.browserOption(p.plan.Spec)
	return p.activity.Runs || p.activity.Embeds || option != "" && option != scrollOption || p.stylesMatter(ctx), nil
}

func (p *Page) parse() (err error) {
	fetched := p.plan.Document
	p.document, err = selectors.ParseHTML(bytes.NewReader(fetched.Body), p.plan.URL, fetched.Header.Get("Content-Type"))
	return err
}

// askForEncoding has the browser work out the encoding of a saved page that declares none.
func (p *Page) askForEncoding(ctx context.Context) {
	var encoding string
	err := p.showInert(ctx)
	if err == nil {
		encoding, err = p.inert.Encoding(ctx)
	}
	if err != nil {
		p.warnings = append(p.warnings, "the page is not UTF-8 and declares no encoding, and no browser could tell it, so it was read as windows-1252")
		return
	}
	p.plan.Document.Header.Set("Content-Type", "text/html; charset="+encoding)
}

// render shows the page in the browser, in place of any earlier showing.
func (p *Page) render(ctx context.Context, plan live.Plan) (err error) {
	p.Close()
	p.inert, p.content, p.firstTextLength = nil, nil, 0
	p.live, err = p.loader.browser.Open(ctx, plan)
	return err
}
