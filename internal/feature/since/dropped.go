package since

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/soft404"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/record"
)

// errUnknownRoute is in stored records, by which the next crawl knows them.
var errUnknownRoute = errors.New("the site shows its page for unknown routes")

// mostBases bounds the folders in which an unknown route is asked for. Past it, only a site's root is.
const mostBases = 50

// unknownRoutes learns what a site shows for a route that it lacks.
type unknownRoutes struct {
	mu    sync.Mutex
	bases map[string]*base
}

// A base is a folder of routes, such as https://example.com/tea/ or https://example.com/#/.
type base struct {
	mu      sync.Mutex
	isKnown bool
	// page is nil if the server refuses an unknown route, or shows something that a real page might.
	page *unknownPage
}

type unknownPage struct{ title, main, text soft404.Template }

// refuseDropped fails a page that has become the one for unknown routes.
func (u *unknownRoutes) refuseDropped(ctx context.Context, v *visit.Visit, before *record.Record) error {
	now, today := v.Record, visit.State[comparison](v).reading
	if v.Start || v.Missing != nil || v.Doubt != nil || v.HasSent || now.Text == "" || !mayBeDropped(before, now, today) {
		return nil
	}
	unknown, err := u.baseOf(now.URL).learn(ctx, v)
	if unknown == nil {
		return err
	}
	shows := func(template soft404.Template, text string) bool {
		return template.Matches(text, now.URL, now.FinalURL)
	}
	// A page that always looked so is one of a route that takes any name.
	if !shows(unknown.title, now.Title) || !shows(unknown.main, today.main) || !isBroken(before) && shows(unknown.text, before.Text) {
		return nil
	}
	v.Verdict, v.Witness = pageload.Verdict{}, pageload.Witness{}
	return visit.Lasting(errUnknownRoute)
}

// mayBeDropped spares the request where a server's page has merely been edited.
func mayBeDropped(before, now *record.Record, today reading) bool {
	if !hasReading(before) {
		return isBroken(before) && !before.IsNotFound()
	}
	isOther := now.Rendered != string(shortcut.HTTP) || now.Title != before.Title || 2*len(now.Text) < len(before.Text)
	return isOther && compare(before, now, today) != record.ChangeSame
}

// placeOf returns the folder that a route is in, and the root of all such routes.
func placeOf(url string) (folder, root string) {
	parts := weburl.Split(url)
	root, route := weburl.Origin(url)+"/", strings.TrimPrefix(parts.Path, "/")
	for _, prefix := range []string{"#!/", "#!", "#/"} {
		if rest, isRoute := strings.CutPrefix(parts.Fragment, prefix); isRoute {
			root = weburl.Origin(url) + parts.Path + parts.Query + prefix
			route, _, _ = strings.Cut(rest, "?")
			break
		}
	}
	return root + route[:strings.LastIndex(strings.TrimSuffix(route, "/"), "/")+1], root
}

type placedBase struct {
	*base
	folder, root string
}

func (u *unknownRoutes) baseOf(url string) placedBase {
	folder, root := placeOf(url)
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.bases == nil {
		u.bases = map[string]*base{}
	}
	if u.bases[folder] == nil && len(u.bases) >= mostBases {
		folder = root
	}
	if u.bases[folder] == nil {
		u.bases[folder] = new(base)
	}
	return placedBase{u.bases[folder], folder, root}
}

// learn asks for a route that can't exist. After a fault that may pass, the next visit asks again.
func (b placedBase) learn(ctx context.Context, v *visit.Visit) (*unknownPage, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	token := soft404.NewToken()
	url := b.folder + token
	if b.isKnown || v.Scope.Robots.KnownToForbid(url) {
		return b.page, nil
	}
	shown, err := lookAt(ctx, v, url)
	var page *unknownPage
	if shown != nil {
		of := func(text string) soft404.Template { return soft404.NewTemplate(text, url, token) }
		page = &unknownPage{of(shown.Title), of(shown.Main), of(shown.Text)}
		// An app that shows its front page for unknown routes may well show it for known ones too.
		var front *content.Content
		front, err = lookAt(ctx, v, b.root)
		if front != nil && page.main.Matches(front.Main, b.root) {
			page = nil
		}
	}
	if err == nil {
		b.page = page
	}
	b.isKnown = !fetch.MayPass(err) && ctx.Err() == nil
	return b.page, context.Cause(ctx)
}

// lookAt returns nil if a URL gives no page, or one that asks for a login, as routes that exist may too.
func lookAt(ctx context.Context, v *visit.Visit, url string) (*content.Content, error) {
	load := v.PlainLoad(ctx, url)
	load.Guard.Pace = v.Load.Guard.Pace
	if load.Guard.Pace != nil {
		load.Guard.Pace()
	}
	page, err := v.Loader.LoadOnce(ctx, load, v.Loader.Mounted())
	if err != nil {
		return nil, err
	}
	defer page.Close()
	if page.Response().Status >= http.StatusBadRequest || !page.IsHTML() || page.HasSignInForm(ctx) {
		return nil, nil
	}
	read, err := page.Content(ctx)
	if err != nil {
		return nil, err
	}
	return &read, nil
}
