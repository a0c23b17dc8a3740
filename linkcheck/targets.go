package linkcheck

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// take keeps a crawled page, and starts on what the crawl will not visit: files, frames and other sites.
func (c *Checker) take(ctx context.Context, record *crawl.Record) error {
	p, err := pageOf(record)
	if err != nil {
		return err
	}
	if p.IsStart {
		c.site.addHomes(p.FinalURL)
	}
	// Only a full load's text is compared.
	p.Text = ""
	encoded, err := json.Marshal(p)
	if err != nil {
		return err
	}
	if err := c.pages.Put(c.keyOf(p.URL), encoded); err != nil {
		return err
	}
	c.judgePage(ctx, p)
	c.judgeSchemes(p)
	c.learnUnknownRoutes(ctx, p)
	for i, url := range p.pointsTo() {
		isLink, isResource := i < len(p.Links), i >= len(p.Links)+len(p.Frames)
		q := question{url: c.withoutAnchor(url), isResource: isResource, source: p.FinalURL}
		q.referrerPolicy = cmp.Or(p.ReferrerPolicies[url], p.ReferrerPolicy)
		if isNew, err := c.addTarget(url, q); err != nil {
			return err
		} else if isNew && (!isLink || !c.site.owns(url) && !c.site.strategy.Allows(p.FinalURL, url)) {
			c.asker.add(ctx, q)
		}
	}
	return nil
}

// addTarget reports whether a URL is new, and is to be checked.
func (c *Checker) addTarget(url string, q question) (bool, error) {
	if seen, _ := c.recent.ContainsOrAdd(url, struct{}{}); seen || !c.wants(url) {
		return false, nil
	}
	isNew, err := c.targets.Add(url, []byte(q.referrerPolicy+" "+q.source))
	if isNew {
		c.links.Add(1)
	}
	// The folder answers for such a URL, though its host will not.
	if isNew && c.isBesideFolder(url) {
		c.findings.add(c.keyOf(url), Problem{URL: c.withoutAnchor(url), Kind: Unverified})
	}
	return isNew, err
}

// questionAbout returns the one that the first link to a URL leads to. Without such a link, it sends no Referer.
func (c *Checker) questionAbout(url string) question {
	q := question{url: c.withoutAnchor(url), referrerPolicy: fetch.NoReferrer}
	if link, _ := c.targets.Get(url); link != nil { // a fault shows in the map's next use
		q.referrerPolicy, q.source, _ = strings.Cut(string(link), " ")
	}
	return q
}

// judgePage notes a page that has failed. One that has failed with no status is asked for once more, to see why.
func (c *Checker) judgePage(ctx context.Context, p *page) {
	url, q := c.withoutAnchor(p.URL), question{}
	if p.Error != "" {
		q = c.questionAbout(p.URL)
	}
	switch {
	case !p.IsStart && !c.wants(p.URL):
	case p.Status >= http.StatusBadRequest:
		c.findings.add(c.keyOf(url), c.ofStatus(url, p.FinalURL, p.Status))
	case p.LeadsTo != "":
		if weburl.IsHTTP(p.LeadsTo) && c.wants(p.LeadsTo) {
			c.asker.add(ctx, question{url: c.withoutAnchor(p.LeadsTo), link: url, source: url, referrerPolicy: q.referrerPolicy})
		}
	case p.Error != "":
		c.asker.add(ctx, question{url: url, source: cmp.Or(q.source, p.Source), referrerPolicy: q.referrerPolicy, failure: p.Error})
	}
}

// judgeTargets checks the anchors on crawled pages, and with askUncrawled the links that the crawl has not followed.
func (c *Checker) judgeTargets(ctx context.Context, askUncrawled bool) error {
	missing := map[string][]string{}
	for url, err := range c.targets.Keys() {
		if err != nil {
			return err
		}
		key := c.keyOf(url)
		p, err := c.pageAt(key)
		switch {
		case err != nil:
			return err
		case p == nil && askUncrawled:
			c.asker.add(ctx, c.questionAbout(url))
		case p != nil && p.IsHTML && !c.options.Crawl.KeepFragments && !c.findings.has(key) && lacksAnchor(p, url):
			missing[key] = append(missing[key], url)
		}
	}
	return c.confirmAnchors(ctx, missing)
}
