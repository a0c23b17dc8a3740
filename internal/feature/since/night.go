package since

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/yoink-browser/yoink/internal/diskmap"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/record"
)

// ErrSiteGone means that so much has stopped working at once that the fault is more likely the site's than the pages'.
var ErrSiteGone = errors.New("nothing is removed")

// LeastLost is how many pages must be lost before their share counts.
const LeastLost = 3

// A Night hands over a run's records. It holds back those of pages that are gone or replaced, until the whole run shows whether to
// believe them, and ends with those of pages that were missed.
type Night struct {
	earlier *Earlier
	each    func(*record.Record) error
	// seen has the key of each record, and held those that are held back.
	seen, held *diskmap.Map
	// sites has the origins of the starts.
	sites       map[string]*tally
	startWorked bool
}

type tally struct {
	// kept and lost count the pages that used to work, by whether they still do. innerGone leaves out the starts.
	kept, lost, innerGone int
	failedStart           string
}

// Night passes records on to each.
func (e *Earlier) Night(each func(*record.Record) error) (n *Night, err error) {
	n = &Night{earlier: e, each: each, sites: map[string]*tally{}}
	for _, home := range e.homes {
		n.sites[home] = new(tally)
	}
	if n.seen, err = diskmap.New(); err != nil {
		return nil, err
	}
	if n.held, err = diskmap.New(); err != nil {
		n.seen.Close()
		return nil, err
	}
	return n, nil
}

// Add takes the run's next record.
func (n *Night) Add(r *record.Record) error {
	if err := n.seen.Put(n.earlier.keyOf(r.URL), []byte{1}); err != nil {
		return err
	}
	n.startWorked = n.startWorked || r.Depth == 0 && r.Worked()
	if site := n.sites[weburl.Origin(r.URL)]; site != nil {
		site.add(r)
	}
	// What a start's noindex means for the other pages has to be known before them.
	if r.Depth == 0 && r.NoIndex {
		Settle(r, true)
	}
	if !isProvisional(r) {
		return n.each(r)
	}
	encoded, err := plainjson.Marshal(r)
	if err != nil {
		return err
	}
	return n.held.Put(record.Hash(encoded), encoded)
}

func (t *tally) add(r *record.Record) {
	isLost := r.Error != "" && len(r.LastGood) > 0
	switch {
	case isLost, len(r.LastGood) > 0 && (r.Change == record.ChangeChanged || r.Text == ""):
		t.lost++
	case r.Error == "" && r.Change != record.ChangeNew:
		t.kept++
	}
	if r.Depth == 0 && isLost {
		t.failedStart = r.URL
	} else if r.Change == record.ChangeGone {
		t.innerGone++
	}
}

// Verdict returns an error that wraps ErrSiteGone if the run is not to be believed.
func (n *Night) Verdict() error {
	for _, origin := range slices.Sorted(maps.Keys(n.sites)) {
		switch site := n.sites[origin]; {
		case site.failedStart != "" && (site.innerGone > 0 || !n.startWorked):
			return fmt.Errorf("the start page %s has failed, so %w", weburl.Mask(site.failedStart), ErrSiteGone)
		case site.lost >= LeastLost && site.lost > site.kept:
			return fmt.Errorf("%d of %d earlier pages of %s have failed or given way to another at once, so %w", site.lost, site.lost+site.kept, origin, ErrSiteGone)
		case site.innerGone > 0 && !n.startWorked:
			return fmt.Errorf("no start page has worked, so %w", ErrSiteGone)
		}
	}
	return nil
}

// End hands over the rest. Unless the run is believed, no page is gone or replaced.
func (n *Night) End(isBelieved bool) error {
	for key, err := range n.held.Keys() {
		encoded, getErr := n.held.Get(key)
		if err := cmp.Or(err, getErr); err != nil {
			return err
		}
		r, err := record.Decode(encoded)
		if err != nil {
			return err
		}
		Settle(r, isBelieved)
		if err := n.each(r); err != nil {
			return err
		}
	}
	for key, err := range n.earlier.records.Keys() {
		if err == nil {
			err = n.addIfMissed(key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (n *Night) addIfMissed(key string) error {
	if seen, err := n.seen.Get(key); seen != nil || err != nil {
		return err
	}
	r, err := n.earlier.missedAt(key)
	if r == nil {
		return err
	}
	return n.each(r)
}

// Close removes its files.
func (n *Night) Close() {
	n.seen.Close()
	n.held.Close()
}
