// Package content puts a page's Markdown and fields in its record.
package content

import (
	"cmp"
	"context"

	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/page/fingerprint"
	"github.com/yoink-browser/yoink/selectors"
)

// A Spec says what to read from the pages of a route.
type Spec struct {
	Markdown bool
	// Parts picks what to convert in place of the main content, and Without what to leave out. Either may be nil.
	Parts, Without *selectors.Selector
	// Fields is nil if there are none.
	Fields *visit.Fields
}

// Feature reads each page by the Spec of its label.
func Feature(specOf func(label string) Spec) visit.Feature {
	return visit.Feature{
		Loaded:  func(_ context.Context, v *visit.Visit) error { specOf(v.Request.Label).watch(v); return nil },
		Content: func(ctx context.Context, v *visit.Visit) error { return specOf(v.Request.Label).read(ctx, v) },
	}
}

func (s Spec) watch(v *visit.Visit) {
	if s.Markdown {
		v.Page.KeepPassed(s.Parts, s.Without)
	}
	if s.Fields != nil {
		s.Fields.Watch(v)
	}
}

// MarkdownOf returns a page's Markdown, whether or not its record is to have it.
func (s Spec) MarkdownOf(ctx context.Context, page *pageload.Page) (string, error) {
	if err := page.Unfold(ctx); err != nil {
		return "", err
	}
	return page.Markdown(ctx, s.Parts, s.Without)
}

func (s Spec) read(ctx context.Context, v *visit.Visit) error {
	if err := s.readMain(ctx, v); err != nil || s.Fields == nil {
		return err
	}
	return s.readFields(ctx, v)
}

// readMain finds the main content also for a record with no Markdown, since its hash covers that.
func (s Spec) readMain(ctx context.Context, v *visit.Visit) error {
	if !s.Markdown {
		v.Main = fingerprint.Page{Content: v.Page.MainContent(ctx)}
		return nil
	}
	if err := v.Page.Unfold(ctx); err != nil {
		return err
	}
	result, err := v.Page.MarkdownResult(ctx, s.Parts, s.Without)
	v.Record.Markdown, v.Main = result.Text, fingerprint.Page{Content: result.Dated, WithTargets: true}
	if s.Parts == nil && s.Without == nil {
		v.Main.Unstyled = v.Page.UnstyledContent(ctx)
	}
	if s.Parts != nil {
		v.Main.Selectors = "content " + s.Parts.String()
	}
	if s.Without != nil {
		v.Main.Selectors += " without " + s.Without.String()
	}
	return err
}

// readFields leaves alone a value that the handler has saved.
func (s Spec) readFields(ctx context.Context, v *visit.Visit) error {
	data, err := s.Fields.Read(ctx, v)
	for name, value := range data {
		if _, saved := v.Record.Data[name]; !saved {
			err = cmp.Or(err, v.Save(name, value))
		}
	}
	return err
}
