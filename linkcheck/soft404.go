package linkcheck

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/internal/web/soft404"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const (
	// mostBases bounds the places at which an unknown route is asked for.
	mostBases = 50
	// manyAlike is how many pages must look unknown, and over half of all, before they are more likely one route that takes any name.
	manyAlike = 10
)

// unknownRoutes learns what apps draw for a route that they lack.
type unknownRoutes struct {
	bases    []*base
	learning sync.WaitGroup
}

// A base is where an app's routes start, such as https://example.com/ or https://example.com/app/#/.
type base struct {
	url string
	// likeness is nil if the server refuses an unknown route, or its page shows nothing to go by.
	likeness *likeness
	err      error
}

// turnsUnknown reports whether the page for unknown routes has taken a real one's place, as when an app takes every fragment for a route.
func (u *unknownRoutes) turnsUnknown(before, after *page) bool {
	return slices.ContainsFunc(u.bases, func(b *base) bool {
		return b.likeness != nil && b.likeness.suggests(after) && !b.likeness.suggests(before)
	})
}

// basesOf returns the root and the folder of a start, and the start of a hash route.
func basesOf(p *page) (urls []string) {
	parts, origin := weburl.Split(p.FinalURL), weburl.Origin(p.FinalURL)
	if p.IsStart {
		urls = append(urls, origin+"/", origin+parts.Path[:strings.LastIndex(parts.Path, "/")+1])
	}
	for _, prefix := range []string{"#!/", "#!", "#/"} {
		if strings.HasPrefix(parts.Fragment, prefix) {
			return append(urls, origin+parts.Path+parts.Query+prefix)
		}
	}
	return urls
}

// learnUnknownRoutes starts on the bases that are new with this page.
func (c *Checker) learnUnknownRoutes(ctx context.Context, p *page) {
	if !p.IsHTML || c.isStatic && !isRoute(weburl.Split(p.FinalURL).Fragment) || !c.site.owns(p.FinalURL) {
		return
	}
	for _, url := range basesOf(p) {
		if len(c.routes.bases) < mostBases && !slices.ContainsFunc(c.routes.bases, func(b *base) bool { return b.url == url }) {
			b := &base{url: url}
			c.routes.bases = append(c.routes.bases, b)
			c.routes.learning.Go(func() { b.likeness, b.err = c.probe(ctx, url) })
		}
	}
}

// probe asks for a route that can't exist.
func (c *Checker) probe(ctx context.Context, base string) (*likeness, error) {
	token := soft404.NewToken()
	if !strings.Contains(base, "#") {
		answer, err := c.crawler.Ask(ctx, &extract.Request{URL: base + token, Method: http.MethodGet}, crawl.AskOptions{Filter: c.redirectFilter()})
		if err == nil && (answer.StatusCode == http.StatusNotFound || answer.StatusCode == http.StatusGone) {
			return nil, nil
		}
	}
	model, err := c.visit(ctx, base+token, "")
	// A sign-in form is drawn for routes that exist too.
	if err != nil || !model.isWhole() || slices.Contains(model.Outline, "input:password") {
		return nil, err
	}
	return newLikeness(model, token), nil
}

func (c *Checker) findSoft404s(ctx context.Context) error {
	c.routes.learning.Wait()
	for _, b := range c.routes.bases {
		if b.err == nil && b.likeness != nil {
			b.err = c.findSoft404sUnder(ctx, b)
		}
		if b.err != nil && ctx.Err() != nil {
			c.options.Crawl.Logger.Warn("the check ended before it had looked for links to unknown routes", "url", b.url)
		} else if b.err != nil {
			return b.err
		}
	}
	return nil
}

func (c *Checker) findSoft404sUnder(ctx context.Context, b *base) error {
	var suspects []*page
	total := 0
	err := c.eachPage(func(key string, p *page) error {
		if strings.HasPrefix(p.URL, b.url) || strings.HasPrefix(p.FinalURL, b.url) {
			if total++; !c.findings.has(key) && b.likeness.suggests(p) {
				suspects = append(suspects, &page{URL: p.URL, FinalURL: p.FinalURL, Label: p.Label, IsStart: p.IsStart})
			}
		}
		return nil
	})
	if err != nil || len(suspects) == 0 {
		return err
	}
	if suspects, err = c.narrow(ctx, b, suspects); err != nil {
		return err
	}
	if len(suspects) >= manyAlike && 2*len(suspects) > total {
		for _, p := range suspects {
			c.findings.add(c.keyOf(p.URL), Problem{URL: c.withoutAnchor(p.URL), Kind: Unverified, StatusCode: http.StatusOK, Detail: "it looks like an unknown route, but so do most pages"})
		}
		return nil
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(fullLoadsAtOnce)
	for _, suspect := range suspects {
		group.Go(func() error {
			url := c.withoutAnchor(suspect.URL)
			p, err := c.visit(ctx, url, suspect.Label)
			if err == nil && b.likeness.confirms(p) {
				c.findings.add(c.keyOf(url), Problem{URL: url, Kind: Soft404, StatusCode: p.Status, Detail: "the app draws its page for unknown routes"})
			}
			return err
		})
	}
	return group.Wait()
}

// narrow returns the suspects for which the likeness is evidence.
func (c *Checker) narrow(ctx context.Context, b *base, suspects []*page) ([]*page, error) {
	like := b.likeness
	second, err := c.probe(ctx, b.url)
	if second == nil || !like.suggests(second.model) {
		return nil, err
	}
	like.textVaries = !like.text.Matches(second.model.Text, second.model.URL, second.model.FinalURL)
	front, err := c.visit(ctx, b.url, "")
	if err != nil {
		return nil, err
	}
	// An app that sends unknown routes to a real page may well send known ones there too. Angular only puts that page's address back, and draws nothing.
	destination, err := c.pageAt(c.keyOf(like.model.FinalURL))
	leadsToRealPage := destination != nil && (!destination.isWhole() || like.suggests(destination))
	isRoot := b.url == weburl.Origin(b.url)+"/" || strings.Contains(b.url, "#")
	// Beside a start such as /product/7, any name may be a route.
	isStartsRoute := !isRoot && slices.ContainsFunc(suspects, func(p *page) bool { return p.IsStart })
	if !leadsToRealPage && !isStartsRoute && !like.suggests(front) && (front.isWhole() || !isRoot) {
		return suspects, err
	}
	if len(c.routes.bases) == 1 || strings.Contains(b.url, "#") {
		c.options.Crawl.Logger.Info("an unknown route looks like a real page here, so a link to one can't be told from a good link", "url", b.url, "hint", true)
	}
	// No app has a route that is named like a PDF and draws its front page.
	return slices.DeleteFunc(suspects, func(p *page) bool {
		parts := weburl.Split(p.URL)
		return !folder.NamesFile(parts.Path) || isRoute(parts.Fragment)
	}), err
}
