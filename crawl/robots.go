package crawl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/internal/web/robots"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// robotsLife is how long RFC 9309 lets rules be kept.
const robotsLife = 24 * time.Hour

// robotsCache fetches each origin's robots.txt once.
type robotsCache struct {
	loader   pageLoader
	guard    visit.Guard
	ignore   bool
	byOrigin *lru.Cache[string, robotsFile]
	fetching singleflight.Group
}

type robotsFile struct {
	rules   *robots.Rules
	err     error
	expires time.Time
}

func newRobotsCache(loader pageLoader, guard visit.Guard, ignore bool) *robotsCache {
	byOrigin, _ := lru.New[string, robotsFile](5000) // the size is positive
	return &robotsCache{loader: loader, guard: guard, ignore: ignore, byOrigin: byOrigin}
}

// rulesFor returns the rules to obey at url. An error means that nothing there may be fetched for now.
func (c *robotsCache) rulesFor(ctx context.Context, url string) (*robots.Rules, error) {
	if c.ignore {
		return &robots.Rules{}, nil
	}
	return c.fileFor(ctx, url)
}

// knownToForbid never waits for a server.
func (c *robotsCache) knownToForbid(url string) bool {
	file, found := c.byOrigin.Peek(weburl.Origin(url))
	return !c.ignore && found && file.err == nil && !file.rules.Allows(url)
}

func (c *robotsCache) fileFor(ctx context.Context, url string) (*robots.Rules, error) {
	origin := weburl.Origin(url)
	result, _, _ := c.fetching.Do(origin, func() (any, error) {
		file, found := c.byOrigin.Get(origin)
		if found && time.Now().Before(file.expires) {
			return file, nil
		}
		rules, err := c.fetch(ctx, origin)
		switch {
		case err == nil:
			file = robotsFile{rules: rules, expires: time.Now().Add(robotsLife)}
		case file.rules != nil:
			// The old rules stand while the file can't be had.
			file.expires = time.Now().Add(time.Hour)
		default:
			// A page's next attempt asks again.
			file = robotsFile{err: err, expires: time.Now().Add(firstBackoff)}
		}
		c.byOrigin.Add(origin, file)
		return file, nil
	})
	file := result.(robotsFile)
	return file.rules, file.err
}

func (c *robotsCache) fetch(ctx context.Context, origin string) (*robots.Rules, error) {
	rules := &robots.Rules{}
	err := c.loader.Resource(ctx, origin+"/robots.txt", c.guard, func(status int, header http.Header, body io.Reader) error {
		if status >= http.StatusInternalServerError {
			return fmt.Errorf("%w, which forbids crawling: --ignore-robots goes on all the same", newStatusError(status, header))
		}
		if status >= http.StatusMultipleChoices {
			return nil
		}
		text, err := io.ReadAll(io.LimitReader(body, robots.MaxSize+1))
		if err != nil {
			return &visit.NetworkError{Err: err}
		}
		rules = robots.Parse(text, identity.Product)
		return nil
	})
	if err != nil && !errors.Is(err, visit.ErrTooManyRedirects) {
		return nil, fmt.Errorf("reading robots.txt: %w", err)
	}
	return rules, nil
}
