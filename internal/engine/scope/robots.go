package scope

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/schedule"
	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/internal/web/robots"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// robotsLife is how long RFC 9309 lets rules be kept.
const robotsLife = 24 * time.Hour

// ErrNoRules is wrapped by the error of a robots.txt that can't be had for now.
var ErrNoRules = errors.New("reading robots.txt")

// RobotsCache fetches each origin's robots.txt once.
type RobotsCache struct {
	loader   *pageload.Loader
	ignore   bool
	byOrigin *lru.Cache[string, robotsFile]
	fetching singleflight.Group
}

type robotsFile struct {
	rules   *robots.Rules
	err     error
	expires time.Time
}

func newRobotsCache(loader *pageload.Loader, ignore bool) *RobotsCache {
	byOrigin, _ := lru.New[string, robotsFile](20_000) // the size is positive
	return &RobotsCache{loader: loader, ignore: ignore, byOrigin: byOrigin}
}

// RulesFor returns the rules to obey at url. An error means that nothing there may be fetched for now.
func (c *RobotsCache) RulesFor(ctx context.Context, url string) (*robots.Rules, error) {
	if c.ignore {
		return &robots.Rules{}, nil
	}
	return c.FileFor(ctx, url)
}

// Refetch is FileFor, but it asks again after a failure, however recent.
func (c *RobotsCache) Refetch(ctx context.Context, url string) error {
	if file, _ := c.byOrigin.Peek(weburl.Origin(url)); file.err != nil {
		c.byOrigin.Remove(weburl.Origin(url))
	}
	_, err := c.FileFor(ctx, url)
	return err
}

// KnownToForbid never waits for a server.
func (c *RobotsCache) KnownToForbid(url string) bool {
	file, found := c.byOrigin.Peek(weburl.Origin(url))
	return !c.ignore && found && file.err == nil && !file.rules.Allows(url)
}

// FileFor is RulesFor, also in a crawl that does not obey them.
func (c *RobotsCache) FileFor(ctx context.Context, url string) (*robots.Rules, error) {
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
			file = robotsFile{err: fmt.Errorf("%w: %w", ErrNoRules, err), expires: time.Now().Add(schedule.FirstBackoff)}
		}
		c.byOrigin.Add(origin, file)
		return file, nil
	})
	file := result.(robotsFile)
	return file.rules, file.err
}

func (c *RobotsCache) fetch(ctx context.Context, origin string) (*robots.Rules, error) {
	response, err := c.loader.Resource(ctx, origin+"/robots.txt", fetch.Guard{}, robots.MaxSize)
	if errors.Is(err, fetch.ErrTooManyRedirects) {
		return &robots.Rules{}, nil
	} else if err != nil {
		return nil, err
	}
	switch status := fetch.NewStatusError(response.Status, response.Header); {
	case fetch.MayPass(status):
		return nil, fmt.Errorf("%w, which forbids crawling: Options.IgnoreRobots goes on all the same", status)
	case response.Status >= http.StatusMultipleChoices:
		return &robots.Rules{}, nil
	}
	return robots.Parse(response.Body, identity.Product), response.Cut
}
