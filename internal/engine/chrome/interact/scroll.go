package interact

import (
	"context"
	"slices"

	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
)

// isTimerKey tells a timer's key from a request's, which is a URL, and from an animation frame's.
func isTimerKey(key string) bool { return key != "" && key[0] >= '1' && key[0] <= '9' }

// scroll goes to the end of the page and its boxes, if the options say so, and returns the number of new matches.
func (s *selection) scroll(ctx context.Context) (int, error) {
	if !s.page.Spec.Scroll {
		return 0, nil
	}
	s.page.scrolled = true
	for total := 0; ; {
		if err := s.mayGoOn(); err != nil {
			return total, err
		}
		moved, err := s.scrollStep(ctx)
		if err != nil || !moved {
			return total, err
		}
		fresh, err := s.collect(ctx)
		if total += fresh; err != nil {
			return total, err
		}
	}
}

func (s *selection) scrollStep(ctx context.Context) (moved bool, err error) {
	p, t := s.page, s.page.Tab
	err = p.Read(ctx, func(ctx context.Context) error {
		atEnd := false
		err := t.EachFrame(func(f *tab.Frame) error {
			var step struct{ Moved, AtEnd bool }
			err := t.Ask(ctx, f, &step, "scroll")
			moved, atEnd = moved || step.Moved, atEnd || step.AtEnd
			return err
		})
		if err != nil || !moved {
			return err
		}
		// The end is where a feed's timers do their work.
		if atEnd {
			return p.Settle(ctx, nil)
		}
		if err := p.Settle(ctx, s.timers.Skippable()); err != nil {
			return err
		}
		var outcomes struct{ Useful, Fruitless []string }
		err = t.Ask(ctx, t.MainFrame(), &outcomes, "outcomes")
		s.timers.Learn(outcomes.Useful, slices.DeleteFunc(outcomes.Fruitless, func(key string) bool { return !isTimerKey(key) }))
		return err
	})
	return moved, err
}

// jump goes straight to the end or the start of the page and its boxes, and reports whether anything moved.
func (p *Page) jump(ctx context.Context, toEnd bool) (moved bool, err error) {
	err = p.Read(ctx, func(ctx context.Context) error {
		err := p.Tab.EachFrame(func(f *tab.Frame) error {
			var frameMoved bool
			err := p.Tab.Ask(ctx, f, &frameMoved, "jump", toEnd)
			moved = moved || frameMoved
			return err
		})
		if err != nil || !moved {
			return err
		}
		return p.Settle(ctx, nil)
	})
	return moved, err
}
