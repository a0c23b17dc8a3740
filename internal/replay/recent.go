package replay

import (
	"bytes"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

// mostRecentBytes is far more than the pages in flight have read.
const mostRecentBytes = 16 << 20

// recent is what the pages in flight have been given. It is safe for concurrent use.
type recent struct {
	mu    sync.Mutex
	texts [][]byte
	size  int
	// asked counts how often each page has, since it was loaded, made each request.
	asked *lru.Cache[string, map[string]int]
}

func (r *recent) add(text []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.texts, r.size = append(r.texts, text), r.size+len(text)
	for r.size > mostRecentBytes {
		r.size -= len(r.texts[0])
		r.texts[0] = nil
		r.texts = r.texts[1:]
	}
}

// has reports whether a value came from the site. Then it is data, such as an id, and no page has made it up.
func (r *recent) has(value string) bool {
	r.mu.Lock()
	texts := slices.Clone(r.texts)
	r.mu.Unlock()
	return slices.ContainsFunc(texts, func(text []byte) bool { return bytes.Contains(text, []byte(value)) })
}

// count returns how often the page has made a request before.
func (r *recent) count(page, key string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	counts, found := r.asked.Get(page)
	if !found {
		counts = map[string]int{}
		r.asked.Add(page, counts)
	}
	counts[key]++
	return counts[key] - 1
}
