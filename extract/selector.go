package extract

import (
	"sync"

	"github.com/yoink-browser/yoink/selectors"
)

const maxCachedSelectors = 256

// parsedSelectors saves a crawl from parsing the same few selectors for every page.
var parsedSelectors = selectorCache{bySource: map[string]*selectors.Selector{}}

type selectorCache struct {
	mu       sync.Mutex
	bySource map[string]*selectors.Selector
}

func (c *selectorCache) get(source string) (*selectors.Selector, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if selector, ok := c.bySource[source]; ok {
		return selector, nil
	}
	selector, err := selectors.Parse(source)
	if err != nil {
		return nil, err
	}
	if len(c.bySource) == maxCachedSelectors {
		clear(c.bySource)
	}
	c.bySource[source] = selector
	return selector, nil
}
