package routes

import (
	"cmp"
	"context"
	"slices"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/app/screenshot"
	"github.com/yoink-browser/yoink/internal/app/selection"
)

func (p *Plan) handler(follows []*selection.Selection) crawl.Handler {
	return func(ctx context.Context, page *crawl.Page) error {
		for _, follow := range follows {
			if err := page.EnqueueLinks(ctx, follow.Options); err != nil {
				return err
			}
		}
		if p.ScreenshotPath == "" || page.Depth > 0 {
			return nil
		}
		return p.saveScreenshot(ctx, page, cmp.Or(append(slices.Clone(follows), p.flags)...))
	}
}

// saveScreenshot saves a start page's screenshot, with the links of one selection.
func (p *Plan) saveScreenshot(ctx context.Context, page *crawl.Page, s *selection.Selection) error {
	opts := s.Options
	opts.Strategy, opts.Filter = cmp.Or(opts.Strategy, p.flags.Strategy), filters.CombinedFilter{Domain: opts.Filter, URL: p.flags.Filter}
	kept, err := screenshot.KeptValues(ctx, page, opts, func(*extract.Request) {})
	if err != nil {
		return err
	}
	return screenshot.Save(ctx, page, s, kept, screenshot.NumberedPath(p.ScreenshotPath, int(p.screenshots.Add(1)-1)))
}
