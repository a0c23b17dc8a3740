package since

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/diskmap"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/internal/web/robots"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/record"
)

// Options are those of today's crawl.
type Options struct {
	Starts        []string
	Strategy      filters.Strategy
	Filter        filters.Filter
	KeepFragments bool
}

// An Earlier has each page's last good record, or else its last record, on disk.
type Earlier struct {
	options Options
	records *diskmap.Map
	// unaddressed has the first URL of each text that repeats a token of its own address.
	unaddressed *diskmap.Map
	// homes are the origins from which the strategy is measured: those of the starts, and where they led in the earlier crawl.
	homes []string
	// site is how to read noindex, by the earlier start pages.
	site   robots.Site
	routes unknownRoutes
}

// Read keeps the records of an earlier crawl. wrap marks an error that comes from them.
func Read(records iter.Seq2[*record.Record, error], opts Options, wrap func(error) error) (_ *Earlier, err error) {
	e := &Earlier{options: opts}
	defer func() {
		if err != nil {
			_ = e.Close() // it has no error
		}
	}()
	for _, table := range []**diskmap.Map{&e.records, &e.unaddressed} {
		if *table, err = diskmap.New(); err != nil {
			return nil, err
		}
	}
	for r, err := range records {
		var kept record.Record
		if err == nil {
			kept, err = baselineOf(r)
		}
		if err != nil {
			return nil, wrap(err)
		}
		if err := e.add(kept); err != nil {
			return nil, err
		}
	}
	return e, e.findHomes()
}

// baselineOf returns what later readings of a record's page are compared with.
func baselineOf(r *record.Record) (record.Record, error) {
	if len(r.LastGood) > 0 && r.Change != record.ChangeGone {
		good, err := record.Decode(r.LastGood)
		if err != nil {
			return record.Record{}, fmt.Errorf("the last_good of %s is no record", weburl.Mask(r.URL))
		}
		good.URL, r = r.URL, good
	}
	kept := *r
	kept.Dropped, kept.Diff, kept.LastGood = nil, "", nil
	if kept.Change != record.ChangeMissed {
		kept.Change = ""
	}
	return kept, nil
}

func (e *Earlier) add(r record.Record) error {
	if err := e.markRenamed(&r); err != nil {
		return err
	}
	encoded, err := plainjson.Marshal(r)
	if err != nil {
		return err
	}
	if r.Change == record.ChangeMissed {
		_, err = e.records.Add(e.keyOf(r.URL), encoded)
		return err
	}
	return e.records.Put(e.keyOf(r.URL), encoded)
}

// token matches what may be a session's id, a nonce or a timestamp, if it has a digit.
var token = regexp.MustCompile(`[\w-]{8,}`)

// markRenamed makes a duplicate of a page that differs from an earlier one only in a token of its address, which it repeats.
// Such an address is new on each visit, and the old ones would otherwise be visited for ever.
func (e *Earlier) markRenamed(r *record.Record) error {
	if r.Change == record.ChangeMissed || r.DuplicateOf != "" || r.Error != "" || r.Depth == 0 {
		return nil
	}
	parts := weburl.Split(r.URL)
	page := strings.Join([]string{r.URL, r.Title, r.Text}, "\n")
	isRepeated := false
	for _, word := range token.FindAllString(parts.Path+parts.Query+parts.Fragment, -1) {
		if strings.ContainsAny(word, "0123456789") && strings.Contains(r.Title+r.Text, word) {
			page, isRepeated = strings.ReplaceAll(page, word, ""), true
		}
	}
	if !isRepeated {
		return nil
	}
	name := record.Hash(r.Source, page)
	if isFirst, err := e.unaddressed.Add(name, []byte(r.URL)); isFirst || err != nil {
		return err
	}
	// A page that a link led to comes before one that was only remembered, and that link's page says which this is.
	source, err := e.RecordOf(r.Source)
	if err != nil || source == nil || slices.Contains(source.Links, r.URL) {
		return err
	}
	first, err := e.unaddressed.Get(name)
	r.DuplicateOf = string(first)
	return err
}

func (e *Earlier) findHomes() error {
	for _, url := range e.options.Starts {
		before, err := e.RecordOf(url)
		if err != nil {
			return err
		}
		e.homes = append(e.homes, weburl.Origin(url))
		if before != nil {
			e.homes = append(e.homes, weburl.Origin(before.FinalURL))
		}
		if before != nil && before.NoIndex {
			e.site = robots.Site{Unindexed: true, NamesCanonical: before.Canonical != ""}
		}
	}
	slices.Sort(e.homes)
	e.homes = slices.Compact(e.homes)
	return nil
}

// homeOf returns the origin from which the strategy allows a URL, or "".
func (e *Earlier) homeOf(url string) string {
	for _, home := range e.homes {
		if e.options.Strategy.Allows(home, url) {
			return home
		}
	}
	return ""
}

// Close removes the records.
func (e *Earlier) Close() error {
	for _, table := range []*diskmap.Map{e.records, e.unaddressed} {
		if table != nil {
			table.Close()
		}
	}
	return nil
}

func (e *Earlier) keyOf(url string) string {
	return extract.Key(&extract.Request{URL: url}, e.options.KeepFragments)
}

// RecordOf returns the earlier record of a URL, or nil.
func (e *Earlier) RecordOf(url string) (*record.Record, error) { return e.recordAt(e.keyOf(url)) }

func (e *Earlier) recordAt(key string) (*record.Record, error) {
	encoded, err := e.records.Get(key)
	if encoded == nil {
		return nil, err
	}
	return record.Decode(encoded)
}

// hasReading reports whether an earlier record has something to compare with. A release kept only the hash of a page that failed.
func hasReading(r *record.Record) bool { return r != nil && (r.Error == "" || r.ContentHash != "") }

// needsLink reports whether only a link can say that a page is still worth a visit. A copy's address may hold an old
// session's id. Of a site's editors, histories and other tools, each crawl tries another few, and those would pile up.
func (e *Earlier) needsLink(r *record.Record) bool {
	isTool := r.NoIndex && r.Depth > 0 && r.Canonical != r.FinalURL && strings.Contains(r.URL, "?") && e.site.Disowns(r.FinalURL, r.Canonical)
	return isTool || r.DuplicateOf != ""
}

// missedAt returns the record that stands for a page that this crawl does not reach, or nil if the page is to be forgotten.
// A duplicate is carried for one night only, since its address may never come back.
func (e *Earlier) missedAt(key string) (*record.Record, error) {
	r, err := e.recordAt(key)
	if !hasReading(r) || r.DuplicateOf != "" && r.Change == record.ChangeMissed {
		return nil, err
	}
	isStart := r.Depth == 0 && slices.Contains(e.options.Starts, r.URL)
	if !isStart && (e.homeOf(r.URL) == "" || filters.Reason(e.options.Filter, r.URL) != "") {
		return nil, nil
	}
	r.Change = record.ChangeMissed
	return r, nil
}

// AsMissed yields the records that would stand for the pages if none were reached, for a checkpoint to keep.
func (e *Earlier) AsMissed(yield func(store.Keyed, error) bool) {
	for key, err := range e.records.Keys() {
		var r *record.Record
		if err == nil {
			r, err = e.missedAt(key)
		}
		missed := store.Keyed{Key: key}
		if r != nil {
			missed.Record, err = plainjson.Marshal(r)
		}
		if (r != nil || err != nil) && !yield(missed, err) {
			return
		}
	}
}

// mostLookedAt bounds the earlier records among which OtherPage looks.
const mostLookedAt = 100

// OtherPage returns an earlier page on the origin of a record that has changed, which worked and which accept takes, or "".
// A nil Earlier has none.
func (e *Earlier) OtherPage(now *record.Record, accept func(before *record.Record) bool) string {
	if e == nil {
		return ""
	}
	if before, _ := e.RecordOf(now.URL); before == nil || before.ContentHash == now.ContentHash || before.Text == now.Text {
		return ""
	}
	seen := 0
	for key, err := range e.records.Keys() {
		seen++
		if err != nil || seen > mostLookedAt {
			break
		}
		other, _ := e.recordAt(key) // a fault shows when its page is visited
		if other == nil || other.Error != "" || other.File != nil || other.URL == now.URL {
			continue
		}
		if weburl.Origin(other.URL) == weburl.Origin(now.URL) && accept(other) {
			return other.URL
		}
	}
	return ""
}
