package shortcut

// Timers learns which timers and requests come to nothing, and so need not be waited for. The zero value works.
type Timers struct {
	useful    map[string]bool
	fruitless map[string]int
}

// Learn takes in the keys of the work that came before a change of the page, and of the rest.
func (t *Timers) Learn(useful, fruitless []string) {
	if t.useful == nil {
		t.useful, t.fruitless = map[string]bool{}, map[string]int{}
	}
	for _, key := range useful {
		// A key that ends up skipped must be known to be useful, so there is no limit on those.
		if t.fruitless[key] > 0 || len(t.useful) < mostFacts {
			t.useful[key] = true
		}
	}
	for _, key := range fruitless {
		if t.fruitless[key] > 0 || len(t.fruitless) < mostFacts/16 {
			t.fruitless[key]++
		}
	}
}

// Skippable returns the keys that have come to nothing often enough, and never to anything.
func (t *Timers) Skippable() (keys []string) {
	for key, count := range t.fruitless {
		if count >= proof && !t.useful[key] {
			keys = append(keys, key)
		}
	}
	return keys
}
