package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/load"
)

// A targetReader gets the links of extract's targets.
type targetReader struct {
	app       *app
	loader    *load.Loader
	selection *selection
	flags     *sharedFlags
}

// A targetResult is what one target gave.
type targetResult struct {
	target target
	// links are in page order. Those that are kept have no reason.
	links           []extract.Drop
	warnings, hints []string
	err             error
}

// read returns a target's result. number is its place among the targets.
func (r *targetReader) read(ctx context.Context, t target, number int) *targetResult {
	result := &targetResult{target: t, err: t.err}
	if t.err == nil {
		result.err = r.readInto(ctx, result, number)
	}
	if errors.Is(result.err, visit.ErrBrowserLost) && t.kind != stdinTarget {
		result = &targetResult{target: t}
		result.err = r.readInto(ctx, result, number)
	}
	if result.err != nil {
		result.links = nil
	}
	return result
}

func (r *targetReader) readInto(ctx context.Context, result *targetResult, number int) error {
	page, err := r.open(ctx, result.target)
	if err != nil {
		return err
	}
	defer page.Close()
	if status := page.StatusCode(); status >= http.StatusBadRequest {
		return errors.New(strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status))))
	}
	opts := r.selection.Options
	if result.target.kind == folderTarget {
		opts.BaseURL = "" // the page has its published address already
	}
	opts.OnDrop = func(drop extract.Drop) { result.links = append(result.links, drop) }
	kept, err := keptValues(ctx, page, opts, func(request *extract.Request) { opts.OnDrop(extract.Drop{Request: request}) })
	if err != nil {
		return err
	}
	if r.flags.screenshot != "" {
		if err := saveScreenshot(ctx, page, r.selection, kept, numbered(r.flags.screenshot, number)); err != nil {
			return err
		}
	}
	result.warnings = page.Warnings()
	if page.URL() == "" && opts.BaseURL == "" {
		result.warnings = append(result.warnings, "a saved page has no address, so only its absolute links are kept: give --base-url for the relative ones")
	}
	if len(result.links) == 0 {
		result.warnings = append(result.warnings, r.whyEmpty(ctx, page))
	}
	if opts.Limit == 0 || len(kept) < opts.Limit {
		result.hints, _ = page.Hints(ctx) // the links stand without them
	}
	return nil
}

func (r *targetReader) open(ctx context.Context, t target) (*load.Page, error) {
	switch t.kind {
	case stdinTarget:
		return r.loader.Saved(r.app.stdin)
	case folderTarget:
		return r.loader.Folder(ctx, t.name, r.selection.BaseURL)
	case urlTarget:
		return r.loader.Load(ctx, &extract.Request{URL: t.name})
	}
	file, err := os.Open(t.name)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	return r.loader.Saved(file)
}

// whyEmpty explains a page on which nothing was selected.
func (r *targetReader) whyEmpty(ctx context.Context, page *load.Page) string {
	if !page.IsHTML() {
		if kind := page.Header().Get("Content-Type"); kind != "" {
			return fmt.Sprintf("the response (HTTP %d, %s) is not a page, so it has no links", page.StatusCode(), kind)
		}
		return "it is empty, so it has no links"
	}
	s, elements := r.selection, 0
	for _, err := range page.Matches(ctx, s.selector, "") {
		if err == nil {
			elements++
		}
	}
	if elements > 0 {
		return fmt.Sprintf("the selector %s matched %s, but none has the attribute %s: name another with -a, or try --explore", s.Selector, count(elements, "element"), s.Attribute)
	}
	message := fmt.Sprintf("the selector %s matched nothing", s.Selector)
	if page.URL() == "" || r.flags.page.render == "never" {
		message += ", with no script run"
	}
	return message
}
