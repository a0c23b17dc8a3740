package crawl

import (
	"context"
	"io"
	"net/http"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/web/sitemap"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// Sitemaps go through the queue like pages, so that they are retried, paced and resumed. They get no record.

// findSitemaps queues the sitemaps of the site on which a start page ended up.
func (s *step) findSitemaps(ctx context.Context, out *outcome) {
	home := out.record.FinalURL
	locations := []string{weburl.Origin(home) + "/sitemap.xml"}
	if rules, err := s.scope.robots.fileFor(ctx, home); err == nil && len(rules.Sitemaps()) > 0 {
		locations = rules.Sitemaps()
	}
	batch := found{Batch: store.Batch{Aside: true}}
	for _, location := range locations {
		s.addSitemap(ctx, &batch, location, weburl.Origin(home), home)
	}
	out.found = append(out.found, batch)
}

func (s *step) addSitemap(ctx context.Context, batch *found, location, base, home string) {
	request, err := complete(&extract.Request{URL: location, Source: home}, base, false)
	if err == nil && s.scope.private.refuses(ctx, request.URL) {
		s.log.Warn("skipping a sitemap at a private address: --allow-private reads it", "url", request.URL)
		return
	}
	if err == nil {
		request.UniqueKey = "sitemap " + request.UniqueKey
		err = batch.add(errand{Request: request, Sitemap: true})
	}
	if err != nil {
		s.log.Warn("skipping a sitemap: " + err.Error())
	}
}

func (s *step) readSitemap(ctx context.Context, e errand, guard visit.Guard, out *outcome) error {
	base, home := e.Request.URL, e.Request.Source
	var pages found
	indexed := found{Batch: store.Batch{Aside: true}}
	visitLocation := func(location string, isSitemap bool) error {
		if isSitemap {
			s.addSitemap(ctx, &indexed, location, base, home)
			return nil
		}
		request, err := complete(&extract.Request{URL: location}, base, s.options.KeepFragments)
		if err != nil {
			out.drop(location, extract.ReasonInvalid)
			return nil
		}
		if reason := s.scope.judgeFrom(ctx, home, request, s.options.Strategy, s.options.Filter); reason != "" {
			out.drop(request.URL, reason)
			return nil
		}
		return pages.add(errand{Request: request, Strategy: s.options.Strategy})
	}
	err := s.loader.Resource(ctx, base, guard, func(status int, header http.Header, body io.Reader) error {
		if status >= http.StatusBadRequest {
			return newStatusError(status, header)
		}
		return sitemap.Read(body, visitLocation)
	})
	out.found = []found{pages, indexed}
	if err != nil && len(pages.Entries)+len(indexed.Entries) > 0 {
		s.log.Warn("only the start of the sitemap could be read: "+err.Error(), "url", base)
		return nil
	}
	return err
}
