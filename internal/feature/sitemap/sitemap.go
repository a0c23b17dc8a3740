// Package sitemap follows the URLs in sitemaps and feeds. Those go through the queue like pages, so that they are
// retried, paced and resumed. They get no record.
package sitemap

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"regexp"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	sitemapfile "github.com/yoink-browser/yoink/internal/web/sitemap"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// keyPrefix marks a Request for a sitemap, whose Source is the start page that it is for.
const keyPrefix = "sitemap "

// Feature reads a start that is a sitemap. With discover, it also looks for the sitemaps of each start's site.
func Feature(discover bool) visit.Feature {
	f := feature{discover}
	return visit.Feature{Around: visit.Queued(around), Read: f.noteFile, Done: f.done}
}

type feature struct{ discover bool }

func isSitemap(v *visit.Visit) bool {
	return v.Request.UniqueKey == keyPrefix+extract.Key(v.Request, false)
}

// mayBeSitemap is the state of a visit whose response is no page, and looks like a sitemap or a feed.
type mayBeSitemap bool

var typeOrName = regexp.MustCompile(`^(application|text)/((rss|atom|rdf)\+)?xml|\.xml(\.gz)?$`)

func (f feature) noteFile(_ context.Context, v *visit.Visit) error {
	if !v.Start || v.Page.IsHTML() && v.Page.Converted() == nil {
		return nil
	}
	response := v.Page.Response()
	mediaType := response.Header.Get("Content-Type")
	isVague := strings.HasPrefix(mediaType, "text/plain") || strings.Contains(mediaType, "gzip")
	if typeOrName.MatchString(mediaType) || typeOrName.MatchString(weburl.Split(response.URL).Path) || f.discover && isVague {
		*visit.State[mayBeSitemap](v) = true
	}
	return nil
}

func (f feature) done(ctx context.Context, v *visit.Visit, err error) error {
	switch {
	case isSitemap(v):
		v.Record = nil
		if err != nil {
			v.Warn("the sitemap could not be read: " + weburl.Mask(err.Error()))
		}
	case !v.Start:
	case err == nil && bool(*visit.State[mayBeSitemap](v)):
		url := v.Record.FinalURL
		addSitemap(ctx, v, v.NewBatch(store.Batch{Aside: true}), url, url, url)
	// A start that is redone after an outage brings its sitemaps then.
	case f.discover && !fetch.MayBeOutage(err):
		findSitemaps(ctx, v)
	}
	return nil
}

// findSitemaps queues the sitemaps of the site on which a start page ended up.
func findSitemaps(ctx context.Context, v *visit.Visit) {
	home := v.Record.FinalURL
	locations := []string{weburl.Origin(home) + "/sitemap.xml"}
	if rules, err := v.Scope.Robots.FileFor(ctx, home); fetch.MayPass(err) {
		v.Missing = err
		v.Warn("sitemaps may be missing: " + err.Error())
	} else if err == nil && len(rules.Sitemaps()) > 0 {
		locations = rules.Sitemaps()
	}
	batch := v.NewBatch(store.Batch{Aside: true})
	for _, location := range locations {
		addSitemap(ctx, v, batch, location, weburl.Origin(home), home)
	}
}

func addSitemap(ctx context.Context, v *visit.Visit, batch *visit.Batch, location, base, home string) {
	request, err := visit.Complete(&extract.Request{URL: location, Source: home}, base, false)
	switch {
	case err != nil:
	case v.Scope.CheckAddress(ctx, request) != nil:
		v.Logger.Warn("skipping a sitemap at a private address: Options.AllowPrivate reads it", "url", request.URL)
	default:
		request.UniqueKey = keyPrefix + request.UniqueKey
		err = batch.Add(visit.Entry{Request: request})
	}
	if err != nil {
		v.Logger.Warn("skipping a sitemap: " + err.Error())
	}
}

func around(ctx context.Context, v *visit.Visit, next visit.Func) error {
	if !isSitemap(v) {
		return next(ctx, v)
	}
	v.Record = nil
	base, home := v.Request.URL, v.Request.Source
	response, err := v.Loader.Resource(ctx, base, fetch.Guard{Pace: v.Load.Guard.Pace}, sitemapfile.MaxSize)
	if err != nil {
		return err
	}
	if response.Status >= http.StatusBadRequest {
		return fetch.NewStatusError(response.Status, response.Header)
	}
	pages, indexed := v.NewBatch(store.Batch{}), v.NewBatch(store.Batch{Aside: true})
	err = sitemapfile.Read(bytes.NewReader(response.Body), func(location string, isIndexed bool) error {
		if isIndexed {
			addSitemap(ctx, v, indexed, location, base, home)
			return nil
		}
		request, err := visit.Complete(&extract.Request{URL: location}, base, v.KeepFragments)
		if err != nil {
			v.Drop(location, extract.ReasonInvalid)
			return nil
		}
		_, err = v.Follow(ctx, pages, visit.Link{Request: request, Home: home})
		return err
	})
	err, v.Missing = cmp.Or(response.Cut, err), response.Cut
	if err != nil && len(pages.Entries)+len(indexed.Entries) > 0 {
		v.Warn("only the start of the sitemap could be read: " + err.Error())
		return nil
	}
	return err
}
