// Package interact selects from a live page, and scrolls, clicks and explores it to draw out more.
package interact

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/selectors"
)

// MaxMatches is the limit on what a selector may match on one page.
const MaxMatches = 1_000_000

// ErrTooManyMatches refuses a page past MaxMatches.
var ErrTooManyMatches = fmt.Errorf("the selector matches more than the limit of %d elements: use a narrower one", MaxMatches)

// A Page is a live page, with the state in which selections have left it.
type Page struct {
	*live.Page
	// StepResults has the string that each step has returned, or "".
	StepResults                 []string
	scrolled, clicked, revealed bool
	// unfolded is set while the page is as its scrolling and clicking leave it, and explored once exploring has changed it.
	unfolded, explored bool
	selections         int
	// Watchers, by their names, are shown each state that scrolling and clicking pass.
	Watchers map[string]Watcher
	// NextPage is the link at which paginating has stopped, with LeaveLinks.
	NextPage string
}

// Current is Matches for the page as it is now. It does not scroll or click, and yields values that repeat.
func (p *Page) Current(ctx context.Context, selector *selectors.Selector, attribute string) iter.Seq2[selectors.Match, error] {
	return func(yield func(selectors.Match, error) bool) {
		s := &selection{page: p, selector: selector, attribute: attribute, yield: yield}
		if _, err := s.collect(ctx); err != nil && !errors.Is(err, errEnough) {
			yield(selectors.Match{}, err)
		}
	}
}

// errEnough ends a selection whose reader wants no more.
var errEnough = errors.New("enough links")

// A selection is one run of a selector over a page, through all its scrolling and clicking.
type selection struct {
	page      *Page
	selector  *selectors.Selector
	attribute string
	yield     func(selectors.Match, error) bool
	// wantsMore, unless it is nil, says whether another scroll or click is worth it.
	wantsMore func() bool
	// unfoldOnly leaves exploring out.
	unfoldOnly bool
	// number is 0 if the page is read only once.
	number int
	// seen has the base and value of each match of the earlier steps.
	seen     map[[2]string]bool
	deadline time.Time
	// timers learns which ones a step sets off to no effect, such as the one with which a virtual list notes that scrolling has stopped.
	timers shortcut.Timers
	// looks has each state that has been shown to the watchers, and advances counts those that had something new.
	looks    map[int]bool
	advances int
	// hasJudge is set if a watcher says which states have something new. Otherwise all do.
	hasJudge bool
	// failedData counts the data requests that had failed when there last was something new.
	failedData int
}

// Matches yields the attribute of each element that the selector picks, in every frame. With an empty
// attribute it yields their text. Otherwise it goes on to scroll, click and explore as the options
// say, and yields each new value once, for as long as the caller wants more.
func (p *Page) Matches(ctx context.Context, selector *selectors.Selector, attribute string, wantsMore func() bool) iter.Seq2[selectors.Match, error] {
	return func(yield func(selectors.Match, error) bool) {
		s := &selection{page: p, selector: selector, attribute: attribute, yield: yield, wantsMore: wantsMore}
		if err := s.run(ctx); err != nil && !errors.Is(err, errEnough) {
			yield(selectors.Match{}, err)
		}
	}
}

func (s *selection) run(ctx context.Context) error {
	p, spec := s.page, s.page.Spec
	reaches := (spec.Scroll || spec.Click != nil || spec.Explore) && s.attribute != "" && !p.Inert && p.Report.IsPage
	if !reaches {
		_, err := s.collect(ctx)
		return err
	}
	if err := p.rewind(ctx); err != nil {
		return err
	}
	p.selections++
	p.unfolded = true
	s.number, s.seen, s.deadline = p.selections, map[[2]string]bool{}, time.Now().Add(spec.Timeout)
	_, err := s.collect(ctx)
	if err == nil {
		_, err = s.scroll(ctx)
	}
	if err == nil && spec.Click != nil {
		err = s.clickThrough(ctx)
	}
	if err == nil && spec.Paginate {
		err = s.paginate(ctx)
	}
	if err == nil && spec.Explore && !s.unfoldOnly {
		p.unfolded, p.explored = false, true
		err = s.explore(ctx)
	}
	if errors.Is(err, errOutOfTime) {
		p.Warn("stopped scrolling and clicking after %v (Options.Timeout), so links and content may be missing", spec.Timeout)
		return nil
	}
	return err
}

var anchors, _ = selectors.Parse("a") // it is valid

// Unfold leaves the page as it is after the scrolling and clicking that its spec asks for, and with nothing explored.
// It reports whether that may be another state than the one in which the page arrived.
func (p *Page) Unfold(ctx context.Context) (changed bool, err error) {
	switch {
	case p.Spec.Scroll || p.Spec.Click != nil:
		if !p.unfolded {
			s := &selection{page: p, selector: anchors, attribute: "href", yield: func(selectors.Match, error) bool { return true }, unfoldOnly: true}
			err = s.run(ctx)
		}
		return true, err
	case p.explored && p.clicked:
		err = p.rewind(ctx)
	}
	return false, err
}

// rewind undoes an earlier selection's scrolling and clicking, so that this one sees every step too.
func (p *Page) rewind(ctx context.Context) error {
	switch {
	case p.clicked:
		p.clicked, p.explored = false, false
		return p.Reload(ctx)
	case p.scrolled:
		_, err := p.jump(ctx, false)
		return err
	}
	return nil
}

var errOutOfTime = errors.New("out of time")

// mayGoOn returns why no further step should be taken, if there is a reason.
func (s *selection) mayGoOn() error {
	switch {
	case s.wantsMore != nil && !s.wantsMore():
		return errEnough
	case time.Now().After(s.deadline):
		return errOutOfTime
	}
	return nil
}

// collect yields the matches that the page has now and no earlier step had, and returns their number.
func (s *selection) collect(ctx context.Context) (int, error) {
	var matches []selectors.Match
	t, withItems := s.page.Tab, s.number == 0 && len(s.page.Watchers) > 0
	err := s.page.Read(ctx, func(ctx context.Context) error {
		matches = nil
		total := 0
		return t.EachFrame(func(f *tab.Frame) error {
			var found struct {
				Base, Encoding string
				Count          int
				Rows           [][5]string
				Parents        []int
				Items          []string
			}
			ask := t.Ask
			if s.number == 0 {
				ask = s.page.AskCached
			}
			if err := ask(ctx, f, &found, "matches", s.selector, s.attribute, s.number, MaxMatches, withItems); err != nil {
				return err
			}
			if total += found.Count; total > MaxMatches {
				return ErrTooManyMatches
			}
			for i, row := range found.Rows {
				match := selectors.Match{Value: row[0], Attribute: row[1], Text: row[2], Rel: row[3], Cues: row[4]}
				match.Base, match.Encoding = found.Base, found.Encoding
				if i < len(found.Parents) {
					match.Parent = found.Parents[i]
				}
				if i < len(found.Items) {
					match.Item = found.Items[i]
				}
				matches = append(matches, match)
			}
			return nil
		})
	})
	if err == nil && s.number != 0 && s.page.unfolded {
		err = s.showToWatchers(ctx)
	}
	if err != nil {
		return 0, err
	}
	return s.handOver(matches)
}

func (s *selection) handOver(matches []selectors.Match) (int, error) {
	fresh := 0
	for _, match := range matches {
		if s.seen[identify(match)] {
			continue
		}
		fresh++
		if !s.yield(match, nil) {
			return fresh, errEnough
		}
	}
	if s.seen != nil {
		for _, match := range matches {
			s.seen[identify(match)] = true
		}
	}
	return fresh, nil
}

// identify tells matches apart across steps. A pager changes the query of the base, which moves few links.
func identify(match selectors.Match) [2]string {
	return [2]string{tab.WorkKey(match.Base), match.Value}
}
