package load

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/selectors"
)

func (l *Loader) newPage(request *extract.Request, guard visit.Guard, mount *folder.Server) *Page {
	if judge := guard.Redirect; mount != nil && judge != nil {
		guard.Redirect = func(url string) error { return judge(mount.Published(url)) }
	}
	plan := visit.Plan{
		URL: mount.Local(request.URL), Method: request.Method, Headers: request.Headers, Payload: request.Payload,
		MaxSize: l.options.MaxPageSize, Guard: guard,
	}
	return &Page{loader: l, mount: mount, plan: plan, label: request.Label, rendered: viaHTTP}
}

// open gets the page in a way that needs no checking.
func (p *Page) open(ctx context.Context) error {
	needsRendering, err := p.fetch(ctx)
	if err != nil || !needsRendering {
		return err
	}
	return p.render(ctx, p.plan)
}

// fetch gets the document, and reports whether it has yet to be rendered. If plain HTTP is not to be
// used, or is turned away, the browser has fetched and rendered it.
func (p *Page) fetch(ctx context.Context) (needsRendering bool, err error) {
	l := p.loader
	site := l.sites.of(p.plan.URL)
	if l.options.Render == Always || site.needsBrowser.Load() {
		return false, p.render(ctx, p.plan)
	}
	document, url, err := l.fetch(ctx, p.plan)
	walled := errors.Is(err, errPlainHTTPFailed) || err == nil && turnsAway(document.Status, document.Header)
	if walled && l.options.Render == Auto && p.isGet() {
		browserErr := p.render(ctx, p.plan)
		if browserErr == nil && p.StatusCode() < http.StatusBadRequest {
			site.needsBrowser.Store(true)
		}
		// With no browser to be had, plain HTTP's answer stands.
		if _, missing := errors.AsType[*visit.StartError](browserErr); !missing {
			return false, browserErr
		}
	}
	if err != nil {
		return false, err
	}
	p.plan.URL, p.plan.Document = url, document
	if len(document.Body) == 0 {
		return false, nil
	}
	if err := p.parse(); err != nil {
		if errors.Is(err, selectors.ErrTooDeep) && l.options.Render == Auto {
			return true, nil
		}
		return false, err
	}
	if l.options.Render == Never {
		return false, nil
	}
	base, _ := weburl.NewBase(url) // it has been fetched
	p.activity = content.Inspect(p.document.Root(), func(ref string) string {
		href, _ := base.Resolve(ref) // a script with no valid address loads nothing
		return href
	})
	p.activity.Embeds = p.activity.Embeds || document.Header.Get("Refresh") != "" || isXHTML(document.Header)
	// Scrolling draws nothing where no script runs.
	flag := browserFlag(l.options.Browser)
	return p.activity.Runs || p.activity.Embeds || flag != "" && flag != "--scroll", nil
}

// turnsAway reports whether a response may be a wall that a browser would pass. With Retry-After it is a plea to wait.
func turnsAway(status int, header http.Header) bool {
	return status == http.StatusForbidden || status == http.StatusServiceUnavailable && header.Get("Retry-After") == ""
}

func isXHTML(header http.Header) bool {
	return strings.Contains(header.Get("Content-Type"), "xhtml")
}

func (p *Page) isGet() bool { return p.plan.Method == "" || p.plan.Method == http.MethodGet }

func (p *Page) parse() (err error) {
	fetched := p.plan.Document
	p.document, err = selectors.ParseHTML(bytes.NewReader(fetched.Body), p.plan.URL, fetched.Header.Get("Content-Type"))
	return err
}

// render shows the page in the browser, in place of any earlier showing.
func (p *Page) render(ctx context.Context, plan visit.Plan) error {
	p.closeTabs()
	p.live, p.inert, p.content = nil, nil, nil
	live, err := p.loader.openTab(ctx, &plan)
	if err != nil {
		return err
	}
	p.live, p.report, p.rendered = live, &plan.Report, viaLoad
	if plan.Report.Moved {
		p.rendered = viaApp
	}
	return nil
}
