package fetch

import (
	"context"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// A Pacer keeps a host's requests apart. The scheduler has spaced their pages already, but one can be held up
// after that, as by a browser that is starting. It is safe for concurrent use.
type Pacer struct {
	mu    sync.Mutex
	turns *simplelru.LRU[string, time.Time]
}

// NewPacer returns a Pacer that remembers the last thousand hosts.
func NewPacer() *Pacer {
	turns, _ := simplelru.NewLRU[string, time.Time](1000, nil) // the size is positive
	return &Pacer{turns: turns}
}

// Wait returns at the host's turn, and puts its next one an interval later.
func (p *Pacer) Wait(ctx context.Context, host string, interval time.Duration) {
	p.mu.Lock()
	turn, _ := p.turns.Get(host)
	wait := max(0, time.Until(turn))
	p.turns.Add(host, time.Now().Add(wait+interval))
	p.mu.Unlock()
	select {
	case <-time.After(wait):
	case <-ctx.Done():
	}
}
