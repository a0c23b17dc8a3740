package load

import (
	"context"
	"maps"
	"slices"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/selectors"
)

// A reading is all that was read from one loading of a page. Asking another loading the same
// questions shows whether the reader would have got the same from it, without running the reader twice.
type reading struct {
	url     string
	status  int
	content browser.Content
	answers []*answer
}

// An answer is one selection's values. Its methods do nothing on nil.
type answer struct {
	selector  *selectors.Selector
	attribute string
	// values has the base and value of each match. Links that repeat count once.
	values   [][2]string
	seen     map[[2]string]bool
	complete bool
}

func (r *reading) begin(selector *selectors.Selector, attribute string) *answer {
	if r == nil {
		return nil
	}
	a := &answer{selector: selector, attribute: attribute, seen: map[[2]string]bool{}}
	r.answers = append(r.answers, a)
	return a
}

func (a *answer) add(match selectors.Match) {
	if a == nil {
		return
	}
	value := [2]string{match.Base, match.Value}
	if a.attribute == "" || !a.seen[value] {
		a.seen[value] = true
		a.values = append(a.values, value)
	}
}

func (a *answer) finish() {
	if a != nil {
		a.complete, a.seen = true, nil
	}
}

// startReading notes what every record has, and from then on each selection.
func (p *Page) startReading(ctx context.Context) error {
	content, err := p.Content(ctx)
	p.reading = &reading{url: p.URL(), status: p.StatusCode(), content: content}
	return err
}

// agreesWith reports whether another loading of the page gives the same reading.
func (r *reading) agreesWith(ctx context.Context, other *Page) (bool, error) {
	content, err := other.Content(ctx)
	if err != nil {
		return false, err
	}
	if r.url != other.URL() || r.status != other.StatusCode() || r.content.Title != content.Title ||
		!maps.Equal(r.content.Metadata, content.Metadata) || !similarLength(r.content.Text, content.Text) {
		return false, nil
	}
	for _, want := range r.answers {
		got := new(reading).begin(want.selector, want.attribute)
		for match, err := range other.matches(ctx, want.selector, want.attribute) {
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
	return true, nil
}

// similarLength lets clocks, counters and banners differ, but not the bulk of the text.
func similarLength(a, b string) bool {
	short, long := min(len(a), len(b)), max(len(a), len(b))
	return (short > 0 || long == 0) && (long-short < 200 || long < 2*short)
}

// isBlank reports whether the page gave nothing, so that any other blank page would agree with it.
func (r *reading) isBlank() bool {
	return r.content.Text == "" && !slices.ContainsFunc(r.answers, func(a *answer) bool { return len(a.values) > 0 })
}
