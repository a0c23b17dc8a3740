package crawl

import (
	"context"
	"fmt"
)

// reading is what the options ask of pages, beyond their links.
type reading struct {
	specs     pageSpecs
	login     *loginKeeper
	downloads *downloader
	// earlier is nil without Options.Since.
	earlier *earlierCrawl
}

func (c *Crawler) prepareReading(ctx context.Context) (err error) {
	o := c.options
	if c.specs, err = compileSpecs(o, c.loader); err != nil {
		return err
	}
	if o.Login != nil {
		form, err := o.Login.compile(c.loader)
		if err != nil {
			return optionsError{fmt.Errorf("Options.Login: %w", err)}
		}
		c.login = &loginKeeper{form: form, log: o.Logger}
	}
	if c.downloads, err = newDownloader(ctx, o); c.downloads != nil {
		c.closers = append(c.closers, c.downloads.store.Close)
	}
	return err
}
