package crawl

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
	"github.com/yoink-browser/yoink/internal/web/sitemap"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// Sitemaps go through the queue like pages, so that they are retried, paced and resumed. They get no record.

// findSitemaps queues the sitemaps of the site on which a start page ended up.
func (s *step) findSitemaps(ctx context.Context, out *findings) {
	home := out.record.FinalURL
	locations := []string{weburl.Origin(home) + "/sitemap.xml"}
	if rules, err := s.scope.Robots.FileFor(ctx, home); fetch.MayPass(err) {
		out.lack, out.warnings = err, append(out.warnings, "sitemaps may be missing: "+err.Error())
	} else if err == nil && len(rules.Sitemaps()) > 0 {
		locations = rules.Sitemaps()
	}
	batch := found{Batch: store.Batch{Aside: true}}
	for _, location := range locations {
		s.addSitemap(ctx, &batch, location, weburl.Origin(home), home)
	}
	out.found = append(out.found, batch)
}

// sitemapFile matches the media type or the name of a file that may be a sitemap or a feed.
var sitemapFile = regexp.MustCompile(`^(application|text)/((rss|atom|rdf)\+)?xml|\.xml(\.gz)?$`)

// maybeSitemap reports whether a response that is no page should be read as a sitemap, if it is a start.
func (s *step) maybeSitemap(response *fetch.Exchange) bool {
	mediaType := response.Header.Get("Content-Type")
	return sitemapFile.MatchString(mediaType) || sitemapFile.MatchString(weburl.Split(response.URL).Path) ||
		s.options.Sitemap && (strings.HasPrefix(mediaType, "text/plain") || strings.Contains(mediaType, "gzip"))
}

// startAtSitemap queues a start once more, to be read as a sitemap.
func (s *step) startAtSitemap(ctx context.Context, out *findings) {
	batch, url := found{Batch: store.Batch{Aside: true}}, out.record.FinalURL
	s.addSitemap(ctx, &batch, url, url, url)
	out.found = append(out.found, batch)
}

func (s *step) addSitemap(ctx context.Context, batch *found, location, base, home string) {
	request, err := complete(&extract.Request{URL: location, Source: home}, base, false)
	if err == nil && s.scope.IsPrivate(ctx, request.URL) {
		s.options.Logger.Warn("skipping a sitemap at a private address: Options.AllowPrivate reads it", "url", request.URL)
		return
	}
	if err == nil {
		request.UniqueKey = "sitemap " + request.UniqueKey
		err = batch.add(queued{Request: request, Sitemap: true})
	}
	if err != nil {
		s.options.Logger.Warn("skipping a sitemap: " + err.Error())
	}
}

func (s *step) readSitemap(ctx context.Context, e queued, guard fetch.Guard, out *findings) error {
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
		if reason := s.scope.JudgeFrom(ctx, home, request, s.options.Strategy, s.options.Filter); reason != "" {
			out.drop(request.URL, reason)
			return nil
		}
		return pages.add(queued{Request: request, Strategy: s.options.Strategy})
	}
	response, err := s.loader.Resource(ctx, base, guard, sitemap.MaxSize)
	if err != nil {
		return err
	}
	if response.Status >= http.StatusBadRequest {
		return fetch.NewStatusError(response.Status, response.Header)
	}
	err = sitemap.Read(bytes.NewReader(response.Body), visitLocation)
	err, out.lack = cmp.Or(response.Cut, err), response.Cut
	out.found = []found{pages, indexed}
	if err != nil && len(pages.Entries)+len(indexed.Entries) > 0 {
		out.warnings = append(out.warnings, "only the start of the sitemap could be read: "+err.Error())
		return nil
	}
	return err
}
