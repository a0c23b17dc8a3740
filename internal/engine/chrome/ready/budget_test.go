package ready

import (
	"math/rand/v2"
	"testing"
	"time"
)

// heldFor returns how long work that never ends holds a page that shows links from the start.
func heldFor(kind string, begins, timeout time.Duration) (held time.Duration, warns bool) {
	start := time.Unix(0, 0)
	p := newBudget(start, start.Add(timeout))
	p.observe(start, true, true)
	for ; ; held += roundLength {
		wait, loses := p.judge(start.Add(begins+held), work{Kind: kind, Age: float64(held.Milliseconds())})
		if !wait {
			return held, loses
		}
	}
}

func TestWorkHoldsAPageNoLongerThanDocumented(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	kinds := append([]string{ownRequest, foreignRequest}, backgroundKinds...)
	for range 500 {
		kind, begins := kinds[random.IntN(len(kinds))], time.Duration(random.IntN(4000))*time.Millisecond
		limit := 5 * time.Second
		if kind == ownRequest {
			limit = 10 * time.Second
		}
		held, warns := heldFor(kind, begins, time.Minute)
		if held > limit || begins+held < limit-time.Second {
			t.Errorf("%s from %v held for %v, want up to %v", kind, begins, held, limit)
		}
		if (kind == ownRequest || kind == foreignRequest) && !warns {
			t.Error("a request was given up on without a warning")
		}
	}
}

func TestOnlyTheSitesOwnRequestOutlastsAShortTimeout(t *testing.T) {
	const timeout = 2 * time.Second
	for _, kind := range []string{ownRequest, foreignRequest, poll, "timer"} {
		if held, _ := heldFor(kind, 0, timeout); (held >= timeout) != (kind == ownRequest) {
			t.Errorf("%s held for %v of %v", kind, held, timeout)
		}
	}
}
