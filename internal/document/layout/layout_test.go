package layout

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// FuzzNoWordIsLostOrRepeated scatters words and lines over a page, on a grid so that they often line up.
func FuzzNoWordIsLostOrRepeated(f *testing.F) {
	for seed := range uint64(300) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 1))
		page := Page{Box: Box{0, 0, 600, 800}}
		step, density := 22+float64(random.IntN(60)), random.Float64()
		for y := 150.0; y < 500; y += 8 + float64(random.IntN(14)) {
			for x := 20.0; x < 560; x += step {
				if random.Float64() > density {
					continue
				}
				size, left := []float64{10, 10, 10, 7, 16}[random.IntN(5)], x+float64(random.IntN(3))
				page.Words = append(page.Words, Word{
					Box: Box{left, y - size*0.75, left + 10 + float64(random.IntN(12)), y + size*0.2}, Baseline: y, Size: size,
					Text:  fmt.Sprintf([]string{"w%d", "W%d", "%d", "%d%%"}[random.IntN(4)], 70000+len(page.Words)),
					Style: Style{Bold: random.IntN(9) == 0, Mono: random.IntN(9) == 0}, Turned: random.IntN(60) == 0,
				})
			}
		}
		for range random.IntN(3) * random.IntN(15) {
			x, y, length := 15+step*float64(random.IntN(8)), 140+40*float64(random.IntN(9)), 120*float64(1+random.IntN(4))
			page.Rules = append(page.Rules, []Box{{x, y, x + length, y}, {x, y, x, y + length}}[random.IntN(2)])
		}
		words := len(page.Words)
		written := HTML(t.Context(), []Page{page})
		for i := range words {
			if times := strings.Count(written, fmt.Sprint(70000+i)); times != 1 {
				t.Fatalf("word %d is there %d times", i, times)
			}
		}
	})
}
