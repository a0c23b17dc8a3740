package tab

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/yoink-browser/yoink/internal/machine"
)

const (
	// tabsPerCore is enough to keep a core busy when pages come quickly. Each further tab costs a
	// process, and compiles the site's scripts again.
	tabsPerCore = 2
	// lookInterval is how often a page that waits for a tab looks whether the cores could take another.
	lookInterval = 50 * time.Millisecond
	// With someIdle of the cores' time unused, one tab more is worth its start. With muchIdle, pages are only waiting, and
	// there is one more for each core. A tab's first page is slow whatever the site, so meanwhile only muchIdle counts.
	someIdle, muchIdle = 0.15, 0.5
	// While the cores are busy, that is why pages are slow, and a new tab is only against starving.
	busyWait = 5 * time.Second
)

// A pool shares a Chromium's tabs between pages, and has only as many as they need.
type pool struct {
	mu   sync.Mutex
	idle []*Tab
	// waiting pages get a tab, or nil for leave to open one, first come first served.
	waiting []chan *Tab
	// size counts the tabs, and cold those that are on their first page.
	size, cold int
	// room is how many tabs the last measure of idle time has still to give.
	room  int
	meter machine.IdleMeter
}

// take returns a tab, or nil if the caller is to open one. Either way the caller must give it back.
func (p *pool) take(ctx context.Context, app string) *Tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t := p.takeIdle(app); t != nil {
		return t
	}
	turn := make(chan *Tab, 1)
	p.waiting = append(p.waiting, turn)
	for start := time.Now(); len(turn) == 0 && ctx.Err() == nil && !p.mayGrow(time.Since(start)); {
		p.mu.Unlock()
		select {
		case t := <-turn:
			turn <- t
		case <-time.After(lookInterval):
		case <-ctx.Done():
		}
		p.mu.Lock()
	}
	var t *Tab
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
	cores := runtime.GOMAXPROCS(0)
	if p.size < tabsPerCore*cores {
		return true
	}
	switch idle, measured := p.meter.Read(); {
	case !measured:
	case idle >= muchIdle:
		p.room = cores
	case idle >= someIdle && p.cold == 0:
		p.room = 1
	default:
		p.room = 0
	}
	if p.room > 0 {
		p.room--
		return true
	}
	return waited >= busyWait && p.cold == 0
}

// takeIdle prefers a tab that has app loaded, and then one that has no other app loaded.
func (p *pool) takeIdle(app string) *Tab {
	for _, suits := range []func(*Tab) bool{
		func(t *Tab) bool { return t.App == app },
		func(t *Tab) bool { return t.App == "" },
		func(*Tab) bool { return true },
	} {
		for i, t := range slices.Backward(p.idle) {
			if suits(t) {
				p.idle = slices.Delete(p.idle, i, i+1)
				t.idleTimer.Stop()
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

// giveBack takes the tab, or nil if it has been closed. running is set unless it has been silenced.
func (p *pool) giveBack(t *Tab, running bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case len(p.waiting) > 0:
		p.waiting[0] <- t
		p.waiting = p.waiting[1:]
	case t != nil:
		if p.idle = append(p.idle, t); running {
			t.idleTimer = time.AfterFunc(idleGrace, func() { p.silence(t) })
		}
	default:
		p.size--
	}
}

// silence takes a tab that is still idle out of the pool, for as long as it takes to silence it.
func (p *pool) silence(t *Tab) {
	p.mu.Lock()
	i := slices.Index(p.idle, t)
	if i >= 0 {
		p.idle = slices.Delete(p.idle, i, i+1)
	}
	p.mu.Unlock()
	if i < 0 {
		return
	}
	if t.silence() != nil {
		t.Close()
		t = nil
	}
	p.giveBack(t, false)
}
