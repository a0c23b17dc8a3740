package browser

import (
	"context"
	"slices"
)

// timerRecord learns which timers a step sets off to no effect, such as the one with which a virtual
// list notes that scrolling has stopped. Sitting those out at every step would take most of the time.
type timerRecord struct {
	fruitless map[string]int
	useful    map[string]bool
}

// provenAfter is how many steps a timer must have come to nothing in.
const provenAfter = 2

func (r *timerRecord) skippable() []string {
	var keys []string
	for key, count := range r.fruitless {
		if count >= provenAfter && !r.useful[key] {
			keys = append(keys, key)
		}
	}
	return keys
}

func (r *timerRecord) learn(useful, fruitless []string) {
	if r.useful == nil {
		r.useful, r.fruitless = map[string]bool{}, map[string]int{}
	}
	for _, key := range useful {
		r.useful[key] = true
	}
	for _, key := range fruitless {
		r.fruitless[key]++
	}
}

// isTimerKey tells a timer's key from a request's, which is a URL, and from an animation frame's.
func isTimerKey(key string) bool { return key != "" && key[0] >= '1' && key[0] <= '9' }

// scroll goes to the end of the page and its boxes, if the options say so, and returns the number of new matches.
func (s *selection) scroll(ctx context.Context) (int, error) {
	if !s.page.chromium.settings.Scroll {
		return 0, nil
	}
	s.page.scrolled = true
	for total := 0; ; {
		if err := s.mayGoOn(ctx); err != nil {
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
	p, t := s.page, s.page.tab
	err = p.read(ctx, func(ctx context.Context) error {
		atEnd := false
		err := t.eachFrame(func(f *frame) error {
			var step struct{ Moved, AtEnd bool }
			err := t.ask(ctx, f, &step, "scroll")
			moved, atEnd = moved || step.Moved, atEnd || step.AtEnd
			return err
		})
		if err != nil || !moved {
			return err
		}
		// The end is where a feed's timers do their work.
		if atEnd {
			return p.settle(ctx, nil)
		}
		if err := p.settle(ctx, s.timers.skippable()); err != nil {
			return err
		}
		var outcomes struct{ Useful, Fruitless []string }
		err = t.ask(ctx, t.mainFrame(), &outcomes, "outcomes")
		s.timers.learn(outcomes.Useful, slices.DeleteFunc(outcomes.Fruitless, func(key string) bool { return !isTimerKey(key) }))
		return err
	})
	return moved, err
}

// jump goes straight to the end or the start of the page and its boxes, and reports whether anything moved.
func (p *Page) jump(ctx context.Context, toEnd bool) (moved bool, err error) {
	err = p.read(ctx, func(ctx context.Context) error {
		err := p.tab.eachFrame(func(f *frame) error {
			var frameMoved bool
			err := p.tab.ask(ctx, f, &frameMoved, "jump", toEnd)
			moved = moved || frameMoved
			return err
		})
		if err != nil || !moved {
			return err
		}
		return p.settle(ctx, nil)
	})
	return moved, err
}
