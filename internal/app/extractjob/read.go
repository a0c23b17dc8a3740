package extractjob

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/app/screenshot"
	"github.com/yoink-browser/yoink/internal/app/summary"
	"github.com/yoink-browser/yoink/internal/app/target"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/load"
)

// A targetResult is what one target gave.
type targetResult struct {
	target target.Target
	// links are in page order. Those that are kept have no reason.
	links           []extract.Drop
	warnings, hints []string
	incomplete      bool
	err             error
}

// read returns a target's result. number is its place among the targets.
func (j *Job) read(ctx context.Context, t target.Target, number int) *targetResult {
	result := &targetResult{target: t, err: t.Err}
	if t.Err == nil {
		result.err = j.readInto(ctx, result, number)
	}
	if errors.Is(result.err, process.ErrLost) && t.Kind != target.Stdin {
		result = &targetResult{target: t}
		result.err = j.readInto(ctx, result, number)
	}
	if result.err != nil {
		result.links = nil
	}
	return result
}

func (j *Job) readInto(ctx context.Context, result *targetResult, number int) error {
	page, err := j.open(ctx, result.target)
	if err != nil {
		return err
	}
	defer page.Close()
	if status := page.StatusCode(); status >= http.StatusBadRequest {
		return errors.New(strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status))))
	}
	opts := j.selection.Options
	if result.target.Kind == target.Folder {
		opts.BaseURL = "" // the page has its published address already
	}
	opts.OnDrop = func(drop extract.Drop) { result.links = append(result.links, drop) }
	kept, err := screenshot.KeptValues(ctx, page, opts, func(request *extract.Request) { opts.OnDrop(extract.Drop{Request: request}) })
	if err != nil {
		return err
	}
	if j.options.ScreenshotPath != "" {
		if err := screenshot.Save(ctx, page, j.selection, kept, screenshot.NumberedPath(j.options.ScreenshotPath, number)); err != nil {
			return err
		}
	}
	result.warnings, result.incomplete = page.Warnings(), page.Incomplete()
	if page.URL() == "" && opts.BaseURL == "" {
		result.warnings = append(result.warnings, "a saved page has no address, so only its absolute links are kept: give --base-url for the relative ones")
	}
	if len(result.links) == 0 {
		result.warnings = append(result.warnings, j.whyEmpty(ctx, page))
	}
	if opts.Limit == 0 || len(kept) < opts.Limit {
		result.hints, _ = page.Hints(ctx) // the links stand without them
	}
	return nil
}

func (j *Job) open(ctx context.Context, t target.Target) (*load.Page, error) {
	switch t.Kind {
	case target.Stdin:
		return j.loader.Saved(j.options.Stdin)
	case target.Folder:
		return j.loader.Folder(ctx, t.Name, j.selection.BaseURL)
	case target.URL:
		return j.loader.Load(ctx, &extract.Request{URL: t.Name})
	}
	file, err := os.Open(t.Name)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	return j.loader.Saved(file)
}

// whyEmpty explains a page on which nothing was selected.
func (j *Job) whyEmpty(ctx context.Context, page *load.Page) string {
	if !page.IsHTML() {
		if kind := page.Header().Get("Content-Type"); kind != "" {
			return fmt.Sprintf("the response (HTTP %d, %s) is not a page, so it has no links", page.StatusCode(), kind)
		}
		return "it is empty, so it has no links"
	}
	s, elements := j.selection, 0
	for _, err := range page.Matches(ctx, s.Parsed, "") {
		if err == nil {
			elements++
		}
	}
	if elements > 0 {
		return fmt.Sprintf("the selector %s matched %s, but none has the attribute %s: name another with -a, or try --explore", s.Selector, summary.Count(elements, "element"), s.Attribute)
	}
	message := fmt.Sprintf("the selector %s matched nothing", s.Selector)
	if page.URL() == "" || j.options.Load.Render == load.Never {
		message += ", with no script run"
	}
	return message
}
