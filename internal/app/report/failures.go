package report

import (
	"cmp"
	"iter"
	"slices"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
)

const (
	maxFailures  = 500
	maxReferrers = 10
)

// A failure is a failed page, and so a broken link on each page that points to it.
type failure struct {
	Page *page
	// Referrers are the first of the LinkedFrom pages.
	Referrers  []address
	LinkedFrom int

	// source stands in if no record lists the link, as when a hook rewrote it or a sitemap gave it.
	source string
	// lastReferrer numbers the last record counted, which may have several spellings of the link.
	lastReferrer int
}

// Unlisted counts the referrers that are left out.
func (f *failure) Unlisted() int { return f.LinkedFrom - len(f.Referrers) }

type failures struct {
	list  []*failure
	byKey map[string][]*failure
}

func key(url string) string { return extract.Key(&extract.Request{URL: url}, false) }

func (fs *failures) add(r *crawl.Record) {
	if len(fs.list) == maxFailures {
		return
	}
	if fs.byKey == nil {
		fs.byKey = map[string][]*failure{}
	}
	f, k := &failure{Page: newPage(r), source: r.Source}, key(r.URL)
	fs.list, fs.byKey[k] = append(fs.list, f), append(fs.byKey[k], f)
}

// findReferrers reads the records again, since remembering every link until its page fails would take unbounded memory.
// It leaves the most linked failures first.
func (fs *failures) findReferrers(records iter.Seq2[*crawl.Record, error]) error {
	if len(fs.list) == 0 {
		return nil
	}
	number := 0
	for record, err := range records {
		if err != nil {
			return err
		}
		number++
		// Links on a failed page are not followed, and often lead back to it.
		if failed(record) {
			continue
		}
		for _, link := range record.Links {
			for _, f := range fs.byKey[key(link)] {
				f.addReferrer(record.URL, number)
			}
		}
	}
	for _, f := range fs.list {
		if f.LinkedFrom == 0 && f.source != "" {
			f.addReferrer(f.source, number+1)
		}
	}
	slices.SortStableFunc(fs.list, func(a, b *failure) int { return cmp.Compare(b.LinkedFrom, a.LinkedFrom) })
	return nil
}

func (f *failure) addReferrer(url string, number int) {
	if f.lastReferrer == number {
		return
	}
	f.lastReferrer = number
	if f.LinkedFrom++; len(f.Referrers) < maxReferrers {
		f.Referrers = append(f.Referrers, newAddress(url))
	}
}
