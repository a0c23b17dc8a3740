package browser

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"
)

const (
	// tabsPerCore is enough to keep a core busy when pages come quickly. Each further tab costs a
	// process, and compiles the site's scripts again.
	tabsPerCore = 3
	// A page that has waited tabPatience for a tab shows that pages are slow, and gets a new one.
	tabPatience = 250 * time.Millisecond
	// A tab's first page is slow whatever the site, so that says nothing until warmUpPatience.
	warmUpPatience = 1500 * time.Millisecond
)

// A pool shares a Chromium's tabs between pages, and has only as many as they need.
type pool struct {
	mu   sync.Mutex
	idle []*tab
	// waiting pages get a tab, or nil for leave to open one, first come first served.
	waiting []chan *tab
	// size counts the tabs, and cold those that are on their first page.
	size, cold int
}

// take returns a tab, or nil if the caller is to open one. Either way the caller must give it back.
func (p *pool) take(ctx context.Context, shell string) *tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t := p.takeIdle(shell); t != nil {
		return t
	}
	turn := make(chan *tab, 1)
	p.waiting = append(p.waiting, turn)
	for start := now(); len(turn) == 0 && ctx.Err() == nil && !p.mayGrow(time.Since(start)); {
		p.mu.Unlock()
		select {
		case t := <-turn:
			turn <- t
		case <-time.After(tabPatience):
		case <-ctx.Done():
		}
		p.mu.Lock()
	}
	var t *tab
	if i := slices.Index(p.waiting, turn); i >= 0 {
		p.waiting = slices.Delete(p.waiting, i, i+1)
		p.size++
	} else {
		t = <-turn
	}
	if t == nil {
		p.cold++
	}
	return t
}

func (p *pool) mayGrow(waited time.Duration) bool {
	return p.size < tabsPerCore*runtime.GOMAXPROCS(0) || waited >= warmUpPatience || waited >= tabPatience && p.cold == 0
}

// takeIdle prefers a tab that has shell loaded, and then one that has no other app loaded.
func (p *pool) takeIdle(shell string) *tab {
	for _, suits := range []func(*tab) bool{
		func(t *tab) bool { return t.shell == shell },
		func(t *tab) bool { return t.shell == "" },
		func(*tab) bool { return true },
	} {
		for i, t := range slices.Backward(p.idle) {
			if suits(t) {
				p.idle = slices.Delete(p.idle, i, i+1)
				return t
			}
		}
	}
	return nil
}

// warmed is called when a tab that take asked for has had its first page.
func (p *pool) warmed() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cold--
}

// giveBack takes the tab, or nil if it has been closed.
func (p *pool) giveBack(t *tab) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case len(p.waiting) > 0:
		p.waiting[0] <- t
		p.waiting = p.waiting[1:]
	case t != nil:
		p.idle = append(p.idle, t)
	default:
		p.size--
	}
}
