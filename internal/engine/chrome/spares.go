package chrome

import (
	"context"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/web/identity"
)

// sparePause follows a failure to make a spare, which may take up to spareTimeout.
const sparePause, spareTimeout = 200 * time.Millisecond, time.Minute

// linger keeps a process that loads images for the next screenshot.
const linger = 2 * time.Minute

// spares offers browser contexts that no visitor has had, each with a tab that is ready for its first page.
type spares struct {
	// identity is the one that they are made with.
	identity *identity.Identity
	ready    chan *spare
}

type spare struct {
	group *tab.Group
	tab   *tab.Tab
}

// KeepSpares keeps n contexts ready until Close, for the Browsers that share this one. They also keep Chromium running,
// and replace one that has died. It returns once the first is made. This Browser's identity must have no cookies or storage,
// and rules for untrusted callers.
func (b *Browser) KeepSpares(ctx context.Context, n int) error {
	first, err := b.newSpare(ctx)
	if err != nil {
		return err
	}
	s := &spares{b.config.Identity, make(chan *spare)}
	b.spares.Store(s)
	b.processes.Linger.Store(int64(linger))
	for range n {
		go b.supply(s, first)
		first = nil
	}
	return nil
}

// UseSparesOf lets this Browser take the spares that shared keeps, if it keeps any.
func (b *Browser) UseSparesOf(shared *Browser) {
	if s := shared.spares.Load(); s != nil {
		b.spares.Store(s)
		// Its tabs accept any certificate by themselves. Only a service worker would need a process that does.
		b.needs.Insecure = false
	}
}

// supply offers one spare after another, starting with next unless that is nil.
func (b *Browser) supply(s *spares, next *spare) {
	for ; b.life.Err() == nil; next = nil {
		if next == nil {
			var err error
			if next, err = b.newSpare(b.life); err != nil {
				_ = process.Pause(b.life, sparePause) // a visitor that finds no spare meets the error itself
				continue
			}
		}
		select {
		case s.ready <- next:
		case <-next.group.Life.Done():
		}
	}
}

func (b *Browser) newSpare(ctx context.Context) (*spare, error) {
	c, err := b.processes.NewContext(ctx, b.life, process.Needs{}, b.config.Identity, !b.config.Identity.Egress.AllowPrivate)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, spareTimeout)
	defer cancel()
	s := &spare{group: tab.NewGroup(c, tab.Settings{Identity: b.config.Identity, Remote: b.processes.RemoteURL != ""})}
	if s.tab, err = s.group.OpenSpare(ctx); err != nil {
		defer c.Leave()
		return nil, c.Blame(err)
	}
	return s, nil
}

// takeSpare returns a spare's group, which it has entered, or nil if none is ready or they don't suit this visitor.
func (b *Browser) takeSpare(ctx context.Context) *tab.Group {
	s, id := b.spares.Load(), b.config.Identity
	if s == nil || b.needs != (process.Needs{}) || b.config.Spec.Explore || b.config.evidence {
		return nil
	}
	if id.UserAgent != s.identity.UserAgent || id.Device != s.identity.Device || id.Egress != s.identity.Egress {
		return nil
	}
	for {
		select {
		case next := <-s.ready:
			if next.tab.Assign(ctx, id) == nil && next.group.Enter() {
				next.group.EndWith(b.life)
				return next.group
			}
			next.group.Leave() // its process is dead, or has done its share
		default:
			return nil
		}
	}
}
