package crawl

import (
	"cmp"
	"context"

	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/feature/archive"
	"github.com/yoink-browser/yoink/internal/feature/content"
	"github.com/yoink-browser/yoink/internal/feature/documents"
	"github.com/yoink-browser/yoink/internal/feature/download"
	"github.com/yoink-browser/yoink/internal/feature/duplicate"
	"github.com/yoink-browser/yoink/internal/feature/indexing"
	"github.com/yoink-browser/yoink/internal/feature/login"
	"github.com/yoink-browser/yoink/internal/feature/manners"
	"github.com/yoink-browser/yoink/internal/feature/product"
	"github.com/yoink-browser/yoink/internal/feature/rows"
	"github.com/yoink-browser/yoink/internal/feature/since"
	"github.com/yoink-browser/yoink/internal/feature/sitemap"
	"github.com/yoink-browser/yoink/internal/feature/trap"
	"github.com/yoink-browser/yoink/internal/feature/wall"
	"github.com/yoink-browser/yoink/internal/filestore"
)

// features lists what a crawl does beyond loading a page and following its links. One that is off is not in the list.
// An earlier one's Around wraps a later one's, and its other hooks come first.
func (c *Crawler) features() []visit.Feature {
	o := c.options
	var list []visit.Feature
	add := func(on bool, feature func() visit.Feature) {
		if on {
			list = append(list, feature())
		}
	}
	crawls := c.queue != nil
	add(crawls, func() visit.Feature { return sitemap.Feature(o.Sitemap) })
	add(!o.IgnoreRobots, manners.Robots)
	add(o.ObeyNofollow, manners.Nofollow)
	add(c.earlier != nil, func() visit.Feature { return c.earlier.Feature(c.adder, c.downloads == nil && c.archive == nil) })
	add(c.settings.LoggedIn, login.Watch)
	add(c.loginForm != nil, func() visit.Feature { return login.Keep(c.loginForm, *o.Retries, o.Logger) })
	add(c.archive != nil, c.archive.Feature)
	add(true, func() visit.Feature { return wall.Feature(c.earlier.OtherPage) })
	add(c.downloads != nil, func() visit.Feature { return download.Feature(*c.downloads) })
	add(true, func() visit.Feature { return documents.Feature(c.specs.hasMarkdown, c.loader.Spec().Timeout) })
	add(true, func() visit.Feature { return content.Feature(c.specs.contentOf) })
	add(true, func() visit.Feature { return rows.Feature(c.specs.rowsOf) })
	add(true, func() visit.Feature { return product.Feature(c.specs.hasProduct) })
	add(true, indexing.Feature)
	add(crawls, duplicate.Feature)
	add(c.earlier != nil, since.Replacements)
	add(crawls, func() visit.Feature { return trap.Feature(c.followedTraps) })
	return list
}

// featureInputs are the options of the features, checked and opened. Each is nil if its option is not set.
type featureInputs struct {
	loginForm     *login.Form
	downloads     *download.Options
	earlier       *since.Earlier
	archive       *archive.Archive
	followedTraps []filters.Pattern
}

// prepareFeatures comes before the checkpoint is opened, so that bad options leave that as it was.
func (c *Crawler) prepareFeatures(ctx context.Context) (err error) {
	// An archive has what a signed-in visitor saw, and no sign-in.
	if c.options.Login != nil && len(c.options.Load.Replay) == 0 {
		if c.loginForm, err = c.options.Login.compile(c.loader); err != nil {
			return badOption("Login", ": %w", err)
		}
	}
	if c.followedTraps, err = c.options.parsePatterns("FollowTraps", c.options.FollowTraps); err != nil {
		return err
	}
	return c.prepareDownloads(ctx)
}

func (c *Crawler) prepareDownloads(ctx context.Context) (err error) {
	o := c.options
	if len(o.Download) == 0 {
		return nil
	}
	d := download.Options{MaxSize: cmp.Or(o.MaxDownloadSize, DefaultMaxDownloadSize)}
	if d.Patterns, err = o.parsePatterns("Download", o.Download); err != nil {
		return err
	}
	if d.Store, err = filestore.Open(ctx, cmp.Or(o.DownloadDir, DefaultDownloadDir)); err != nil {
		return badOption("DownloadDir", ": %w", err)
	}
	c.downloads, c.closers = &d, append(c.closers, d.Store.Close)
	return nil
}
