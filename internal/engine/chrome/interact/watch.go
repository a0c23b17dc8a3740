package interact

import (
	"context"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
)

// A Watcher reads the page in one state, since the next may lack what this one has. It starts afresh at the first.
type Watcher func(ctx context.Context, isFirst bool) (Progress, error)

// Progress says whether a state had something that a Watcher has not seen.
type Progress int

// A Watcher that only keeps what it sees is Neutral.
const (
	Neutral Progress = iota
	Stalled
	Advanced
)

// showToWatchers passes over a state that they have seen.
func (s *selection) showToWatchers(ctx context.Context) error {
	p, hash := s.page, 0
	if len(p.Watchers) == 0 && !p.Spec.Paginate {
		return nil
	}
	err := p.Read(ctx, func(ctx context.Context) error {
		return p.Tab.EachFrame(func(f *tab.Frame) error {
			var look struct{ Hash, Pictures int }
			err := p.Tab.Ask(ctx, f, &look, "look")
			hash += look.Hash + look.Pictures
			return err
		})
	})
	if err != nil || s.looks[hash] {
		return err
	}
	isFirst, began, best := s.looks == nil, time.Now(), Neutral
	if isFirst {
		s.looks = map[int]bool{}
	}
	s.looks[hash] = true
	for _, watch := range p.Watchers {
		progress, err := watch(ctx, isFirst)
		if err != nil {
			return err
		}
		best = max(best, progress)
	}
	s.hasJudge = s.hasJudge || best != Neutral
	if best != Stalled {
		s.advances++
	}
	if isFirst || best == Advanced {
		s.failedData = p.Navigation.Progress().FailedData
	}
	// The time is for the page, and not for its readers.
	s.deadline = s.deadline.Add(time.Since(began))
	return nil
}
