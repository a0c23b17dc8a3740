package fetch

import (
	"context"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

// A Pacer keeps a host's requests apart. The scheduler has spaced their pages already, but one can be held up
// after that, as by a browser that is starting. It is safe for concurrent use.
type Pacer struct {
	limiters *lru.Cache[string, *rate.Limiter]
}

// NewPacer returns a Pacer that remembers the last thousand hosts.
func NewPacer() *Pacer {
	limiters, _ := lru.New[string, *rate.Limiter](1000) // the size is positive
	return &Pacer{limiters}
}

// Wait returns an interval after the host's last turn, or when ctx ends.
func (p *Pacer) Wait(ctx context.Context, host string, interval time.Duration) {
	limiter := rate.NewLimiter(rate.Every(interval), 1)
	if earlier, found, _ := p.limiters.PeekOrAdd(host, limiter); found {
		limiter = earlier
		limiter.SetLimit(rate.Every(interval))
	}
	// Limiter.Wait would return at once if the turn comes after ctx's deadline, and so let the request out early.
	select {
	case <-time.After(limiter.Reserve().Delay()):
	case <-ctx.Done():
	}
}
