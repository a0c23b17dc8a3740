package browser

import (
	"context"
	"errors"
	"strings"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
)

// A control is an element that the agent of its frame has offered under a name.
type control struct {
	frame *frame
	name  string
}

// controls asks every frame for the elements that one of the agent's functions offers.
func (p *Page) controls(ctx context.Context, function string, args ...any) (found []control, err error) {
	err = p.read(ctx, func(ctx context.Context) error {
		found = nil
		return p.tab.eachFrame(func(f *frame) error {
			var names []string
			err := p.tab.ask(ctx, f, &names, function, args...)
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
	looks := map[int]bool{}
	for clicks := 0; ; clicks++ {
		if err := s.mayGoOn(ctx); err != nil {
			return err
		}
		offered, err := p.controls(ctx, "clickable", p.chromium.settings.click)
		if err != nil {
			return err
		}
		next, found := firstUnspent(offered, spent)
		if !found {
			if clicks == 0 {
				p.warnings = append(p.warnings, "nothing visible and enabled matches --click "+p.chromium.settings.Click)
			}
			return nil
		}
		fresh, err := s.clickAndCollect(ctx, next)
		if err != nil {
			return err
		}
		// One page of a pager may have no match, and the next may. A clock changes the look too, so only once.
		look, err := p.look(ctx, next.frame)
		if err != nil {
			return err
		}
		if fresh > 0 {
			clear(looks)
		} else {
			spent[next] = looks[look] || len(looks) >= barrenClicks
		}
		if spent[next] {
			clear(looks)
		}
		looks[look] = true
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

// look returns a hash of a frame's text and links, or 0 if it is gone.
func (p *Page) look(ctx context.Context, f *frame) (look int, err error) {
	err = p.read(ctx, func(ctx context.Context) error { return unlessStale(p.tab.ask(ctx, f, &look, "look")) })
	return look, err
}

func unlessStale(err error) error {
	if errors.Is(err, errStaleFrame) {
		return nil
	}
	return err
}

// click presses the mouse on a control, and waits for what follows.
func (p *Page) click(ctx context.Context, c control) error {
	p.clicked = true
	t := p.tab
	t.mu.Lock()
	// A pager of real links loads a document with each click, which is no redirect loop.
	p.trip.hops, p.trip.documents = 1, 1
	clear(t.repeats)
	t.mu.Unlock()
	return p.read(ctx, func(ctx context.Context) error {
		// A click that takes its own document away has worked.
		if err := unlessStale(t.press(ctx, c)); err != nil {
			return err
		}
		return p.settle(ctx, nil)
	})
}

func (t *tab) press(ctx context.Context, c control) error {
	aim, err := agentCall("aim", []any{c.name})
	if err != nil {
		return err
	}
	element, s, err := t.evaluate(ctx, c.frame, "aim", aim)
	if err != nil {
		return err
	}
	var shape dom.GetContentQuadsResult
	if element.ObjectID != "" {
		if shape, err = call(ctx, s, dom.GetContentQuads, dom.GetContentQuadsParams{ObjectID: element.ObjectID}); err != nil {
			return staleOr(ctx, err)
		}
	}
	if len(shape.Quads) == 0 {
		err = t.ask(ctx, c.frame, nil, "press", c.name)
	} else {
		corners := shape.Quads[0]
		err = staleOr(ctx, clickAt(ctx, s, (corners[0]+corners[4])/2, (corners[1]+corners[5])/2))
	}
	if err != nil {
		return err
	}
	return t.ask(ctx, c.frame, nil, "clicked")
}

func clickAt(ctx context.Context, s *session, x, y float64) error {
	for _, event := range []input.DispatchMouseEventParams{
		{Type: "mouseMoved"},
		{Type: "mousePressed", Button: "left", Buttons: 1, ClickCount: 1},
		{Type: "mouseReleased", Button: "left", ClickCount: 1},
	} {
		event.X, event.Y = x, y
		if err := send(ctx, s, input.DispatchMouseEvent, event); err != nil {
			return err
		}
	}
	return nil
}

// label returns the control's text, which ends its name.
func (c control) label() string {
	_, label, _ := strings.Cut(c.name, " ")
	return label
}
