package linkcheck

import (
	"maps"
	"slices"

	"github.com/yoink-browser/yoink/internal/web/action"
)

const actionDetail = "asking for it may change something: Options.AllowActions checks it"

// listUnchecked adds the links that act to those that redirect to one. An address that another link only shows has been checked.
func (c *Checker) listUnchecked() error {
	sources := map[string][]string{}
	for _, link := range c.report.Unchecked {
		shown := action.WithoutTokens(link.URL)
		sources[shown] = append(sources[shown], link.Sources...)
	}
	err := c.eachPage(func(_ string, p *page) error {
		for _, url := range p.Actions {
			crawled, err := c.pages.Get(c.keyOf(url))
			if err != nil {
				return err
			}
			if crawled == nil && c.wants(url) {
				shown := action.WithoutTokens(c.withoutAnchor(url))
				sources[shown] = append(sources[shown], c.withoutAnchor(p.FinalURL))
			}
		}
		return nil
	})
	c.report.Unchecked = []Problem{}
	for _, url := range slices.Sorted(maps.Keys(sources)) {
		pages := slices.Compact(slices.Sorted(slices.Values(sources[url])))
		c.report.Unchecked = append(c.report.Unchecked, Problem{URL: url, Kind: Unchecked, Sources: pages, Detail: actionDetail})
	}
	return err
}
