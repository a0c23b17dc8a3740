package pageload

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/selectors"
)

// A Snapshot is all that was read from a page once it was ready. Asking another loading the same
// questions shows whether the reader would have got the same from it, without running the reader twice.
type Snapshot struct {
	url        string
	status     int
	content    content.Content
	selections []*selection
	markdown   []conversion
	// references is nil unless they were read.
	references *References
}

// A conversion is the Markdown that two selectors gave.
type conversion struct {
	content, without *selectors.Selector
	text             string
}

func (s *Snapshot) noteMarkdown(content, without *selectors.Selector, text string) {
	if s != nil {
		s.markdown = append(s.markdown, conversion{content, without, text})
	}
}

// A selection is the values of one selector. Its methods do nothing on nil.
type selection struct {
	query
	// values has the base, value and parent of each match. Links that repeat count once.
	values   []selectors.Match
	seen     map[selectors.Match]bool
	complete bool
}

func (s *Snapshot) begin(q query) *selection {
	if s == nil {
		return nil
	}
	a := &selection{query: q, seen: map[selectors.Match]bool{}}
	s.selections = append(s.selections, a)
	return a
}

func (a *selection) add(match selectors.Match) {
	if a == nil {
		return
	}
	value := selectors.Match{Base: match.Base, Value: match.Value, Parent: match.Parent}
	if a.current || !a.seen[value] {
		a.seen[value] = true
		a.values = append(a.values, value)
	}
}

func (a *selection) finish() {
	if a != nil {
		a.complete, a.seen = true, nil
	}
}

// startSnapshot notes what every record has, and from then on each selection.
func (p *Page) startSnapshot(ctx context.Context) error {
	read, err := p.Content(ctx)
	p.snapshot = &Snapshot{url: p.URL(), status: p.Response().Status, content: read}
	return err
}

// agreesWith reports whether another loading of the page gives the same Snapshot. earlierText is that of a full load before it, or "".
func (s *Snapshot) agreesWith(ctx context.Context, other *Page, earlierText string) (bool, error) {
	read, err := other.Content(ctx)
	if err != nil {
		return false, err
	}
	if s.url != other.URL() || s.status != other.Response().Status || s.content.Title != read.Title ||
		!slices.Equal(s.content.Robots(identity.Product), read.Robots(identity.Product)) ||
		!maps.Equal(s.content.Metadata(), read.Metadata()) || s.content.Canonical != read.Canonical {
		return false, nil
	}
	if !shortcut.SameText(s.content.Text, read.Text, cmp.Or(earlierText, read.Text)) {
		return false, nil
	}
	if s.references != nil {
		if got, err := other.references(ctx); err != nil || !s.references.agreeWith(got) {
			return false, err
		}
	}
	for _, want := range s.selections {
		got := new(Snapshot).begin(want.query)
		for match, err := range other.answer(ctx, want.query, nil) {
			if err != nil {
				return false, err
			}
			got.add(match)
		}
		// A reader that stopped early saw only the start.
		if !want.complete && len(got.values) > len(want.values) {
			got.values = got.values[:len(want.values)]
		}
		if !slices.Equal(got.values, want.values) {
			return false, nil
		}
	}
	for _, want := range s.markdown {
		if got, err := other.markdown(ctx, want.content, want.without); err != nil || got.Text != want.text {
			return false, err
		}
	}
	return true, nil
}

// isBlank reports whether the page gave nothing, so that any other blank page would agree with it.
func (s *Snapshot) isBlank() bool {
	return s.content.Text == "" && !slices.ContainsFunc(s.selections, func(a *selection) bool { return len(a.values) > 0 })
}
