package report

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/yoink-browser/yoink/crawl"
)

const (
	maxDropExamples = 10
	noResponse      = "no response"
	explainAdvice   = "None are recorded here. Crawl with --explain to record them."
)

// Stats are what Gather found.
type Stats struct {
	pages, failed, incomplete, links int
	first, last                      time.Time
	// start is the first page at depth 0.
	start *page

	statuses, depths, labels, rendered, changes, errors, dropped tally
	// droppedCounted is set if the counts come from a checkpoint, so that none means none.
	droppedCounted bool
	dropExamples   map[string][]address

	changed  changeLists
	site     tree
	failures failures
}

// Gather reads records, a second time if a page failed, to find the pages that link to it.
// dropped counts a checkpoint's dropped links by reason. If it is nil, those in the records are counted.
func Gather(records iter.Seq2[*crawl.Record, error], dropped map[string]int) (*Stats, error) {
	s := &Stats{droppedCounted: dropped != nil, dropExamples: map[string][]address{}}
	for reason, count := range dropped {
		s.dropped.add(reason, count)
	}
	for record, err := range records {
		if err != nil {
			return nil, err
		}
		s.add(record)
	}
	if err := s.failures.findReferrers(records); err != nil {
		return nil, err
	}
	return s, nil
}

func failed(r *crawl.Record) bool { return r.Error != "" || r.StatusCode >= 400 }

func status(r *crawl.Record) string {
	if r.StatusCode == 0 {
		return noResponse
	}
	return strconv.Itoa(r.StatusCode)
}

// urlInError is what keeps errors of one kind from being counted together.
var urlInError = regexp.MustCompile(`https?://[^\s"]*[^\s":,;)]`)

func (s *Stats) add(r *crawl.Record) {
	if r.Change != "" {
		s.changes.add(string(r.Change), 1)
		s.changed.add(r)
	}
	if r.Change == crawl.ChangeMissed {
		return
	}
	s.pages++
	s.links += len(r.Links)
	s.statuses.add(status(r), 1)
	s.depths.add(strconv.Itoa(r.Depth), 1)
	s.labels.add(cmp.Or(r.Label, "(none)"), 1)
	s.rendered.add(cmp.Or(r.Rendered, "(not read)"), 1)
	if r.Error != "" {
		s.errors.add(urlInError.ReplaceAllString(r.Error, "(URL)"), 1)
	}
	if r.Incomplete {
		s.incomplete++
	}
	if failed(r) {
		s.failed++
		s.failures.add(r)
	}
	if s.start == nil && r.Depth == 0 {
		s.start = newPage(r)
	}
	s.addTime(r.CrawledAt)
	s.addDropped(r.Dropped)
	s.site.add(r)
}

func (s *Stats) addTime(t time.Time) {
	if !t.IsZero() && (s.first.IsZero() || t.Before(s.first)) {
		s.first = t
	}
	if t.After(s.last) {
		s.last = t
	}
}

func (s *Stats) addDropped(links []crawl.DroppedLink) {
	for _, link := range links {
		if !s.droppedCounted {
			s.dropped.add(link.Reason, 1)
		}
		examples := s.dropExamples[link.Reason]
		if len(examples) == maxDropExamples || s.dropped.counts[link.Reason] == 0 {
			continue
		}
		if example := newAddress(link.URL); !slices.Contains(examples, example) {
			s.dropExamples[link.Reason] = append(examples, example)
		}
	}
}

// period says when the pages were crawled, or is empty if the records don't.
func (s *Stats) period() string {
	if s.first.IsZero() {
		return ""
	}
	span := s.last.Sub(s.first)
	if span >= time.Minute {
		span = span.Round(time.Second)
	}
	return s.first.UTC().Format("2006-01-02 15:04 MST") + ", over " + span.Round(100*time.Millisecond).String()
}

// noDropsNote stands in for an empty list of dropped links.
func (s *Stats) noDropsNote() string {
	if s.droppedCounted {
		return "None."
	}
	return explainAdvice
}
