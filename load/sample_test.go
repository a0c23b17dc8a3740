package load

import (
	"math/rand/v2"
	"testing"

	"github.com/yoink-browser/yoink/internal/visit"
)

func TestTheSampleHasTheLastTurnOfItsBatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		var samples sampler
		var b *batch
		g, turns := &guess{site: &site{}}, random.Perm(firstBatch)
		for _, turn := range turns {
			b, _ = samples.join(&Page{guess: g, turn: turn, plan: visit.Plan{Document: &visit.Document{}}})
		}
		if b.last.turn != firstBatch-1 {
			t.Fatalf("of the turns %v, the sample has %d", turns, b.last.turn)
		}
	}
}
