package service

import (
	"cmp"
	"context"
	"time"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
)

// A RowsRequest has the options of scrape --each.
type RowsRequest struct {
	URL      string                  `json:"url"`
	Each     string                  `json:"each,omitempty" jsonschema:"a selector for the items; default auto"`
	Fields   map[string]fields.Field `json:"fields,omitempty"`
	Paginate bool                    `json:"paginate,omitempty"`
	Headers  map[string]string       `json:"headers,omitempty"`
	Timeout  int                     `json:"timeout,omitempty" jsonschema:"milliseconds, for all pages; default 30000, or 300000 with paginate"`
}

// Rows are those of one list.
type Rows struct {
	Success    bool             `json:"success"`
	URL        string           `json:"url"`
	Columns    []string         `json:"columns"`
	Rows       []map[string]any `json:"rows"`
	Warnings   []string         `json:"warnings,omitempty"`
	Incomplete bool             `json:"incomplete,omitempty"`
}

// Rows reads a page's list.
func (s *Service) Rows(ctx context.Context, r RowsRequest) (*Rows, error) {
	opts, found, timeout := s.base, &Rows{Success: true}, browser.DefaultTimeout
	if r.Paginate {
		timeout = firecrawl.LongestTimeout * time.Millisecond
	}
	if r.Timeout < 0 || r.Timeout > firecrawl.LongestTimeout {
		return nil, problem.BadRequest("timeout is %d: it must be from 1 to %d", r.Timeout, firecrawl.LongestTimeout)
	}
	href, err := s.Target(ctx, r.URL)
	if err == nil {
		opts.Load.Browser.Identity.Headers, err = firecrawl.Header(r.Headers)
	}
	if err != nil {
		return nil, err
	}
	var failure error
	opts.Each, opts.Fields, opts.Paginate, opts.Retries = cmp.Or(r.Each, "auto"), r.Fields, r.Paginate, new(0)
	opts.Router.Failed = func(_ context.Context, _ *extract.Request, err error) { failure = err }
	opts.Router.Finish = func(_ context.Context, page *crawl.Page) error {
		for _, warning := range page.Warnings() {
			found.Warnings = append(found.Warnings, problem.Reword(warning))
		}
		return nil
	}
	return found, s.onePage(ctx, cmp.Or(time.Duration(r.Timeout)*time.Millisecond, timeout), func(ctx context.Context) error {
		scraper, err := crawl.NewScraper(ctx, opts)
		if err != nil {
			return err
		}
		defer scraper.Close()
		record, err := scraper.Scrape(ctx, &extract.Request{URL: href})
		if err != nil {
			return err
		}
		if record.Error != "" {
			return pageProblem(failure, problem.Reword)
		}
		found.URL, found.Incomplete = record.FinalURL, record.Incomplete
		found.Columns, found.Rows = append([]string{}, record.Columns...), append([]map[string]any{}, record.Rows...)
		return nil
	})
}
