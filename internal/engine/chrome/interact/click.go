package interact

import (
	"context"
	"errors"
	"strings"

	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
)

// A control is an element that the agent of its frame has offered under a name.
type control struct {
	frame *tab.Frame
	name  string
}

// controls asks every frame for the elements that one of the agent's functions offers.
func (p *Page) controls(ctx context.Context, function string, args ...any) (found []control, err error) {
	err = p.Read(ctx, func(ctx context.Context) error {
		found = nil
		return p.Tab.EachFrame(func(f *tab.Frame) error {
			var names []string
			err := p.Tab.Ask(ctx, f, &names, function, args...)
			for _, name := range names {
				found = append(found, control{f, name})
			}
			return err
		})
	})
	return found, err
}

// clickThrough clicks each element that the selector picks, again and again while that leads somewhere new.
func (s *selection) clickThrough(ctx context.Context) error {
	p := s.page
	spent := map[control]bool{}
	looks, longest := map[int]bool{}, 0
	for clicks := 0; ; clicks++ {
		if err := s.mayGoOn(); err != nil {
			return err
		}
		offered, err := p.controls(ctx, "clickable", p.Spec.Click)
		if err != nil {
			return err
		}
		next, found := firstUnspent(offered, spent)
		if !found {
			if clicks == 0 {
				p.Note("nothing visible and enabled matches Options.Click " + p.Spec.Click.String())
			}
			return nil
		}
		advances := s.advances
		fresh, err := s.clickAndCollect(ctx, next)
		if err != nil {
			return err
		}
		// One page of a pager may have no match, and the next may. A clock changes the look too, so only once.
		look, err := p.look(ctx, next.frame)
		if err != nil {
			return err
		}
		// More text is progress too, as with reviews that have no links.
		if fresh > 0 || look.Length > longest || s.advances > advances && s.hasJudge {
			clear(looks)
		} else {
			spent[next] = looks[look.Hash] || len(looks) >= barrenClicks
		}
		if spent[next] {
			clear(looks)
		}
		looks[look.Hash], longest = true, max(longest, look.Length)
	}
}

// barrenClicks is how many clicks in a row may change the page without drawing a new match.
const barrenClicks = 3

func firstUnspent(offered []control, spent map[control]bool) (control, bool) {
	for _, c := range offered {
		if !spent[c] {
			return c, true
		}
	}
	return control{}, false
}

func (s *selection) clickAndCollect(ctx context.Context, c control) (int, error) {
	if err := s.page.click(ctx, c); err != nil {
		return 0, err
	}
	fresh, err := s.collect(ctx)
	if err != nil {
		return 0, err
	}
	scrolled, err := s.scroll(ctx)
	return fresh + scrolled, err
}

// look returns a hash of a frame's text and links, and the text's length. Both are 0 if it is gone.
func (p *Page) look(ctx context.Context, f *tab.Frame) (look struct{ Hash, Length int }, err error) {
	err = p.Read(ctx, func(ctx context.Context) error { return unlessStale(p.Tab.Ask(ctx, f, &look, "look")) })
	return look, err
}

func unlessStale(err error) error {
	if errors.Is(err, tab.ErrStaleFrame) {
		return nil
	}
	return err
}

// click presses the mouse on a control, and waits for what follows.
func (p *Page) click(ctx context.Context, c control) error {
	p.clicked, p.Spoiled = true, true
	return p.Read(ctx, func(ctx context.Context) error {
		// A click that takes its own document away has worked.
		if err := unlessStale(p.Tab.Click(ctx, c.frame, c.name)); err != nil {
			return err
		}
		return p.Settle(ctx, nil)
	})
}

// label returns the control's text, which ends its name.
func (c control) label() string {
	_, label, _ := strings.Cut(c.name, " ")
	return label
}
