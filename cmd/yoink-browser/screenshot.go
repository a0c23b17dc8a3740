package main

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/selectors"
)

// A watchedPage remembers the match that it is yielding.
type watchedPage struct {
	extract.Page
	current string
}

func (p *watchedPage) Matches(ctx context.Context, selector *selectors.Selector, attribute string) iter.Seq2[selectors.Match, error] {
	return func(yield func(selectors.Match, error) bool) {
		for match, err := range p.Page.Matches(ctx, selector, attribute) {
			if p.current = match.Value; !yield(match, err) {
				return
			}
		}
	}
}

// keptValues calls keep with each link that is kept, and returns them as the page has written them, which is how a screenshot finds them.
func keptValues(ctx context.Context, page extract.Page, opts extract.Options, keep func(*extract.Request)) (values []string, err error) {
	watched := &watchedPage{Page: page}
	for request, err := range extract.All(ctx, watched, opts) {
		if err != nil {
			return nil, err
		}
		keep(request)
		values = append(values, watched.current)
	}
	return values, nil
}

type screenshotter interface {
	Screenshot(ctx context.Context, selector *selectors.Selector, attribute string, kept []string) ([]byte, error)
}

func saveScreenshot(ctx context.Context, page screenshotter, s *selection, kept []string, path string) error {
	png, err := page.Screenshot(ctx, s.selector, s.Attribute, kept)
	if err == nil {
		err = os.WriteFile(path, png, 0o666)
	}
	if err != nil {
		return fmt.Errorf("--screenshot: %w", err)
	}
	return nil
}

// numbered returns path for the first target, page-2.png for the second, and so on.
func numbered(path string, index int) string {
	if index == 0 {
		return path
	}
	extension := filepath.Ext(path)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), index+1, extension)
}
