package selectors

import (
	"encoding/json"
	"fmt"

	"github.com/yoink-browser/yoink/selectors/internal/plan"
)

// A Selector is a parsed selector. It is safe for concurrent use.
type Selector struct {
	source string
	plan   *plan.Plan
}

// Parse reads a selector in Playwright's language: CSS, XPath, text and >> chains of them. It needs no browser.
// An error quotes the selector and says what to write instead. A selector may be 16,384 bytes long and nest 32 deep.
func Parse(source string) (*Selector, error) {
	parsed, err := plan.Parse(source)
	if err != nil {
		return nil, fmt.Errorf("selector %s: %w", quote(source), err)
	}
	return &Selector{source: source, plan: parsed}, nil
}

// Each returns a selector that runs inner in each of s's matches by itself, as "s >> nth=i >> inner" does for one.
// Match.Parent has the i. With a nil inner, each match stands for itself. Its String is for messages, and does not parse back to it.
func (s *Selector) Each(inner *Selector) *Selector {
	each := &Selector{source: s.source, plan: &plan.Plan{Steps: []*plan.Step{}, Parents: s.plan, NeedsStyles: s.NeedsStyles()}}
	if inner != nil {
		each.source += " >> " + inner.source
		each.plan.Steps, each.plan.NeedsStyles = inner.plan.Steps, s.NeedsStyles() || inner.NeedsStyles()
	}
	return each
}

// String returns the selector as it was written.
func (s *Selector) String() string { return s.source }

// NeedsStyles reports whether the answer depends on layout, as that of :visible and visible= does.
func (s *Selector) NeedsStyles() bool { return s.plan.NeedsStyles }

// MarshalJSON returns the plan that the browser package's page script runs. Its shape is not stable:
// to store a selector, store its String.
func (s *Selector) MarshalJSON() ([]byte, error) { return json.Marshal(s.plan) }

// quote shows a selector in an error as it was typed, cut short if it is long.
func quote(source string) string {
	const longest = 200
	if short := fmt.Sprintf("%.*s", longest, source); len(short) < len(source) {
		source = short + "…"
	}
	return fmt.Sprintf("%#q", source)
}
