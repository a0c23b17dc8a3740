package crawl

import (
	"testing"

	"github.com/yoink-browser/yoink/internal/visit"
)

func TestOverloadHalvesAHostsConcurrency(t *testing.T) {
	g := newGate(Options{Concurrency: 8}, func(visit.Urgency) {})
	wantRoom := func(when string, want int) {
		t.Helper()
		room := 0
		for _, entered := g.Enter("a"); entered; _, entered = g.Enter("a") {
			room++
		}
		for range room {
			g.Leave("a")
		}
		if room != want {
			t.Errorf("%s there is room for %d, want %d", when, room, want)
		}
	}
	wantRoom("before robots.txt", 1)
	g.setDelay("a", 0)
	wantRoom("at first", 8)
	g.answered("a", true)
	wantRoom("after a refusal", 4)
	for range recoveryPages {
		g.answered("a", false)
	}
	wantRoom("after good pages", 5)
}
