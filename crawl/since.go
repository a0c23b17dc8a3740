package crawl

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/feature/since"
	"github.com/yoink-browser/yoink/record"
)

// ErrSiteGone is wrapped by Run's error if, beside Options.Since, a start page or most of a site has stopped working.
// No record is then ChangeGone.
var ErrSiteGone = since.ErrSiteGone

func (c *Crawler) readEarlier() (err error) {
	o := c.options
	if o.Since == nil {
		return nil
	}
	opts := since.Options{Starts: c.settings.Start, Strategy: o.Strategy, Filter: o.Filter, KeepFragments: o.KeepFragments}
	c.earlier, err = since.Read(o.Since, opts, func(err error) error { return badOption("Since", ": %w", err) })
	if err == nil {
		c.closers = append(c.closers, c.earlier.Close)
	}
	return err
}

// runSince is run for a crawl that has an earlier one.
func (c *Crawler) runSince(ctx context.Context, each func(*Record) error) error {
	var refused error
	night, err := c.earlier.Night(func(r *Record) error {
		if each != nil {
			refused = each(r)
		}
		return refused
	})
	if err != nil {
		return err
	}
	defer night.Close()
	if err = c.run(ctx, night.Add); refused != nil {
		return err
	}
	if verdict := night.Verdict(); err == nil && verdict != nil && !c.options.AcceptGone {
		err = fmt.Errorf("%w. If the site has really changed so, add Options.AcceptGone", verdict)
	}
	if endErr := night.End(err == nil); err != nil || endErr != nil {
		return cmp.Or(err, endErr)
	}
	return c.successor.Settle()
}

// withEarlier adds the pages that a checkpoint's crawl has missed to its records. Until that crawl has ended well, no page is gone.
func withEarlier(ctx context.Context, records iter.Seq2[*Record, error], successor store.Successor) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		isUnsettled, err := successor.IsUnsettled()
		if err != nil {
			yield(nil, err)
			return
		}
		for r, err := range records {
			if err == nil {
				since.Settle(r, !isUnsettled)
			}
			if !yield(r, err) || err != nil {
				return
			}
		}
		for missed, err := range successor.Earlier(ctx) {
			var r *Record
			if err == nil {
				r, err = record.Decode(missed.Record)
			}
			if !yield(r, err) || err != nil {
				return
			}
		}
	}
}
