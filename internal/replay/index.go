package replay

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"github.com/yoink-browser/yoink/internal/warc"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// mostInSequence bounds the answers that are kept for one request that a page repeats.
const mostInSequence = 200

// A place is where a record is.
type place struct {
	File   int
	Offset int64
}

// An answer is a stored response.
type answer struct {
	place
	Time time.Time
	// Rank is higher for one that is more use: a whole response over a cut one, and that over a fault.
	Rank   int
	Digest string
}

// The ranks of answers.
const (
	failed = iota
	partial
	whole
)

// answers are what the index has under one key.
type answers struct {
	// List has the best answer or, under a page's key, those that its last load got, in order.
	List []answer
	// Load numbers that load.
	Load int `json:",omitempty"`
	// Differ is set if requests that this key stands for got different answers.
	Differ bool `json:",omitempty"`
}

func rankOf(e warc.Exchange) int {
	switch {
	case e.Status == 0 && !e.IsRevisit, e.Status == http.StatusTooManyRequests, e.Status >= http.StatusInternalServerError:
		return failed
	case e.Truncated, e.Status == http.StatusPartialContent:
		return partial
	}
	return whole
}

// addFile reads a WARC file into the index.
func (a *Archive) addFile(file *io.SectionReader) error {
	a.files = append(a.files, file)
	return warc.Exchanges(file, a.addExchange, func(r *warc.Record) error {
		if r.Header.Get("Content-Type") != warc.StorageType || a.storage != nil {
			return nil
		}
		return json.NewDecoder(io.LimitReader(r.Block, mostStorageBytes)).Decode(&a.storage)
	})
}

func (a *Archive) addExchange(e warc.Exchange) error {
	href, err := weburl.Resolve("", e.URL)
	if err != nil || e.Status == http.StatusNotModified && !e.IsRevisit {
		return nil //nolint:nilerr // nothing can ask for it
	}
	if a.first.IsZero() || e.Time.Before(a.first) {
		a.first = e.Time
	}
	if e.Time.After(a.last) {
		a.last = e.Time
	}
	found, q := answer{place{len(a.files) - 1, e.Offset}, e.Time, rankOf(e), e.Digest}, questionOf(href, e.Request)
	if !e.IsRevisit && !e.Truncated && e.Digest != "" {
		a.put(payloadKey(e.Digest), answers{List: []answer{found}})
	}
	if q.wantsHTML {
		a.put(loadsKey(q.url()), answers{Load: a.get(loadsKey(q.url())).Load + 1})
	}
	isTime := func(text string) bool { return isNear(text, e.Time, e.Time) }
	for _, v := range q.variants(isTime, func(string) bool { return true }) {
		a.addBest(q.key(v.details, ""), found)
		if q.page != "" && found.Rank != failed {
			a.addToSequence(q.key(v.details, q.page), found, a.get(loadsKey(q.page)).Load)
		}
	}
	return a.indexErr
}

func payloadKey(digest string) string { return "payload " + digest }

func loadsKey(page string) string { return "loads " + page }

// addBest keeps the latest of the best answers, since that is the one that a crawl's last attempt got.
func (a *Archive) addBest(key string, found answer) {
	known := a.get(key)
	if len(known.List) > 0 {
		best := known.List[0]
		known.Differ = known.Differ || best.Rank == found.Rank && (best.Digest != found.Digest || found.Digest == "")
		if best.Rank > found.Rank || best.Rank == found.Rank && best.Time.After(found.Time) {
			found = best
		}
	}
	a.put(key, answers{List: []answer{found}, Differ: known.Differ})
}

func (a *Archive) addToSequence(key string, found answer, load int) {
	known := a.get(key)
	if known.Load != load {
		known = answers{Load: load}
	}
	known.List = append(known.List[:min(len(known.List), mostInSequence-1)], found)
	a.put(key, known)
}

func (a *Archive) put(key string, value answers) {
	encoded, err := json.Marshal(value)
	a.indexErr = cmp.Or(a.indexErr, err, a.index.Put(key, encoded))
}

func (a *Archive) get(key string) answers {
	known, err := a.lookUp(key)
	a.indexErr = cmp.Or(a.indexErr, err)
	return known
}

func (a *Archive) lookUp(key string) (known answers, err error) {
	encoded, err := a.index.Get(key)
	if encoded != nil {
		err = json.Unmarshal(encoded, &known)
	}
	return known, err
}
