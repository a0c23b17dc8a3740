package linkcheck

import (
	"context"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/soft404"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// fullLoadsAtOnce bounds the loads that confirm problems.
const fullLoadsAtOnce = 4

// anchorOf returns the name that a URL's fragment asks for, still encoded, or "" if it is no anchor.
func anchorOf(url string) string {
	fragment := weburl.Split(url).Fragment
	name, _, _ := strings.Cut(strings.TrimPrefix(fragment, "#"), ":~:")
	// With an equals sign, it is a setting that a script reads. #0 and #_ are how a link is made to go nowhere.
	if isRoute(fragment) || name == "0" || name == "_" || strings.EqualFold(weburl.Unescape(name), "top") || strings.Contains(name, "=") {
		return ""
	}
	return name
}

func anchorKey(pageKey, url string) string { return pageKey + " #" + weburl.Unescape(anchorOf(url)) }

// lacksAnchor looks as a browser does: for the fragment as it is, and then decoded.
func lacksAnchor(p *page, url string) bool {
	name := anchorOf(url)
	return name != "" && !slices.Contains(p.Anchors, name) && !slices.Contains(p.Anchors, weburl.Unescape(name))
}

// confirmAnchors takes the links whose anchors the crawl has not seen, by the key of their page.
func (c *Checker) confirmAnchors(ctx context.Context, missing map[string][]string) error {
	group, going := errgroup.WithContext(ctx)
	group.SetLimit(fullLoadsAtOnce)
	for key, urls := range missing {
		group.Go(func() error {
			err := c.confirmAnchorsOn(going, key, urls)
			if err == nil || ctx.Err() == nil {
				return err
			}
			for _, url := range urls {
				c.findings.add(anchorKey(key, url), unfinished(url))
			}
			return nil
		})
	}
	return group.Wait()
}

func (c *Checker) confirmAnchorsOn(ctx context.Context, key string, urls []string) error {
	crawled, err := c.pageAt(key)
	if err != nil {
		return err
	}
	plain, err := c.visit(ctx, c.withoutAnchor(crawled.URL), crawled.Label)
	if err != nil {
		return err
	}
	differsByItself := sync.OnceValue(func() bool {
		again, err := c.visit(ctx, c.withoutAnchor(crawled.URL), crawled.Label)
		return err != nil || respondsToFragment(plain, again)
	})
	madeUp := sync.OnceValues(func() (*page, error) {
		return c.visit(ctx, c.withoutAnchor(crawled.URL)+"#"+soft404.NewToken(), crawled.Label)
	})
	for _, url := range urls {
		if !lacksAnchor(plain, url) || c.findings.has(anchorKey(key, url)) {
			continue
		}
		// An app may draw the target only when the fragment asks for it.
		asked, err := c.visit(ctx, url, crawled.Label)
		var isLed bool
		if err == nil && lacksAnchor(asked, url) {
			isLed, err = leadsElsewhere(asked, madeUp)
		}
		switch {
		case err != nil:
			return err
		case !lacksAnchor(asked, url) || isLed:
		case !plain.isWhole() || !asked.isWhole():
			c.findings.add(anchorKey(key, url), Problem{URL: url, Kind: Unverified, StatusCode: asked.Status, Detail: "its page is incomplete, and has no such anchor"})
		case !respondsToFragment(plain, asked) || c.routes.turnsUnknown(plain, asked):
			c.findings.add(anchorKey(key, url), Problem{URL: url, Kind: Anchor, StatusCode: asked.Status, Detail: "the page has no id or name " + weburl.Unescape(anchorOf(url))})
		case differsByItself():
			c.findings.add(anchorKey(key, url), Problem{URL: url, Kind: Unverified, StatusCode: asked.Status, Detail: "its page has no such anchor, and differs on each load, so it may be a route"})
		}
	}
	return nil
}

// leadsElsewhere reports whether a page has put another anchor in place of the one that was asked for, or has scrolled somewhere,
// as it would not for a made-up one.
func leadsElsewhere(asked *page, madeUp func() (*page, error)) (bool, error) {
	final := anchorOf(asked.FinalURL)
	isReplaced := final != "" && final != anchorOf(asked.URL)
	// The server's redirect has a fragment of its own.
	if asked.Rendered == "http" || !isReplaced && len(asked.Scrolls) == 0 {
		return isReplaced, nil
	}
	other, err := madeUp()
	if err != nil {
		return false, err
	}
	isItsOwn := func(scroll string) bool { return !slices.Contains(other.Scrolls, scroll) }
	// Putting a prefix on a name does not find it.
	leadsNowhere := strings.Contains(final, anchorOf(asked.URL)) && lacksAnchor(asked, asked.FinalURL)
	return isReplaced && anchorOf(other.FinalURL) != final && !leadsNowhere || slices.ContainsFunc(asked.Scrolls, isItsOwn), nil
}

// respondsToFragment reports whether the fragment is a route, by how the page looks with and without it.
func respondsToFragment(plain, asked *page) bool {
	return plain.Title != asked.Title || content.Digitless(plain.MainText) != content.Digitless(asked.MainText)
}
