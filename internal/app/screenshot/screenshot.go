// Package screenshot saves a picture of a page, with kept and dropped links outlined.
package screenshot

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/app/selection"
	"github.com/yoink-browser/yoink/internal/s3"
	"github.com/yoink-browser/yoink/selectors"
)

// A matchRecorder remembers the match that it is yielding.
type matchRecorder struct {
	extract.Page
	current string
}

func (p *matchRecorder) Matches(ctx context.Context, selector *selectors.Selector, attribute string) iter.Seq2[selectors.Match, error] {
	return p.record(p.Page.Matches(ctx, selector, attribute))
}

// MatchesWhile lets a limit stop the scrolling of a page that can be told to.
func (p *matchRecorder) MatchesWhile(ctx context.Context, selector *selectors.Selector, attribute string, wantsMore func() bool) iter.Seq2[selectors.Match, error] {
	growing, is := p.Page.(interface {
		MatchesWhile(context.Context, *selectors.Selector, string, func() bool) iter.Seq2[selectors.Match, error]
	})
	if !is {
		return p.Matches(ctx, selector, attribute)
	}
	return p.record(growing.MatchesWhile(ctx, selector, attribute, wantsMore))
}

func (p *matchRecorder) record(matches iter.Seq2[selectors.Match, error]) iter.Seq2[selectors.Match, error] {
	return func(yield func(selectors.Match, error) bool) {
		for match, err := range matches {
			if p.current = match.Value; !yield(match, err) {
				return
			}
		}
	}
}

// KeptValues calls keep with each link that is kept, and returns them as the page has written them, which is how a screenshot finds them.
func KeptValues(ctx context.Context, page extract.Page, opts extract.Options, keep func(*extract.Request)) (values []string, err error) {
	recorder := &matchRecorder{Page: page}
	for request, err := range extract.All(ctx, recorder, opts) {
		if err != nil {
			return nil, err
		}
		keep(request)
		values = append(values, recorder.current)
	}
	return values, nil
}

// A Page can draw itself with its links outlined.
type Page interface {
	Screenshot(ctx context.Context, selector *selectors.Selector, attribute string, kept []string) ([]byte, error)
}

// Save writes a PNG file, or an object in S3. kept comes from KeptValues.
func Save(ctx context.Context, page Page, s *selection.Selection, kept []string, path string) error {
	png, err := page.Screenshot(ctx, s.Parsed, s.Attribute, kept)
	if err == nil {
		err = write(ctx, path, png)
	}
	if err != nil {
		return fmt.Errorf("--screenshot: %w", err)
	}
	return nil
}

func write(ctx context.Context, path string, png []byte) error {
	if !s3.IsURL(path) {
		return os.WriteFile(path, png, 0o666)
	}
	object, err := s3.Open(ctx, path, nil)
	if err != nil {
		return err
	}
	w, err := object.NewWriter(ctx)
	if err != nil {
		return err
	}
	_, _ = w.Write(png) // Close reports it
	return w.Close(ctx)
}

// NumberedPath returns path for the first target, page-2.png for the second, and so on.
func NumberedPath(path string, index int) string {
	if index == 0 {
		return path
	}
	extension := filepath.Ext(path)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), index+1, extension)
}
