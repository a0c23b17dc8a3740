package crawl

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/diskmap"
	"github.com/yoink-browser/yoink/internal/engine/shortcut"
)

// An earlierCrawl has the records of Options.Since, on disk. A nil one has none.
type earlierCrawl struct {
	records       *diskmap.Map
	keepFragments bool
}

func (c *Crawler) readEarlier() error {
	if c.options.Since == nil {
		return nil
	}
	records, err := diskmap.New()
	if err != nil {
		return err
	}
	c.earlier, c.closers = &earlierCrawl{records, c.options.KeepFragments}, append(c.closers, func() error { records.Close(); return nil })
	for record, err := range c.options.Since {
		if err != nil {
			return optionsError{fmt.Errorf("Options.Since: %w", err)}
		}
		encoded, err := encode(essentials(*record))
		if err == nil {
			err = records.Put(c.earlier.keyOf(record.URL), encoded)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// essentials leaves out the content of a record that no 304 can bring back, if it has a hash to compare.
func essentials(r Record) Record {
	if r.Dropped = nil; r.ReadWith == "" {
		r.Links, r.HTML, r.Markdown, r.Metadata = nil, "", "", nil
		if r.ContentHash != "" {
			r.Text, r.Data = "", nil
		}
	}
	return r
}

func (e *earlierCrawl) keyOf(url string) string {
	return extract.Key(&extract.Request{URL: url}, e.keepFragments)
}

// recordOf returns the earlier record of a Request's URL, or nil.
func (e *earlierCrawl) recordOf(request *extract.Request) (*Record, error) {
	if e == nil {
		return nil, nil
	}
	return e.recordAt(e.keyOf(request.URL))
}

func (e *earlierCrawl) recordAt(key string) (*Record, error) {
	encoded, err := e.records.Get(key)
	if encoded == nil {
		return nil, err
	}
	return decodeRecord(encoded)
}

// wasRendered reports whether an earlier record has the words that its page's scripts added. Only a rendering can be compared with it.
func wasRendered(before *Record) bool {
	return before != nil && before.Rendered != "" && before.Rendered != string(shortcut.HTTP)
}

func isGone(r *Record) bool {
	return r.StatusCode == http.StatusNotFound || r.StatusCode == http.StatusGone
}

// noteChange compares a finished record with the earlier one, which may be nil.
func noteChange(out *findings, before *Record) {
	now := out.record
	switch {
	case isGone(now):
		now.Change = ChangeGone
	case now.Error != "":
		now.Change = ChangeUnknown
	case before == nil || before.Error != "" && before.ContentHash == "":
		now.Change = ChangeNew
	case hasSameContent(before, now), before.Rendered == string(shortcut.HTTP) && out.plainHash != "" && out.plainHash == before.ContentHash:
		now.Change = ChangeSame
	case out.lack != nil || out.redirected:
		// What differs may be only what a failed request would have drawn.
		now.Change = ChangeUnknown
	default:
		now.Change = ChangeChanged
	}
	// The next crawl then compares with what was last known.
	if now.Change == ChangeUnknown && before != nil {
		now.ContentHash, now.ReadWith = before.ContentHash, ""
	}
}

func hasSameContent(before, now *Record) bool {
	if before.File != nil && now.File != nil {
		return before.File.SHA256 == now.File.SHA256
	}
	if before.ContentHash != "" {
		return before.ContentHash == now.ContentHash
	}
	// The first release's records have no hash, and do not say which of their text is the main text.
	encoded, _ := encode(now)          // it is about to be stored as JSON
	stored, _ := decodeRecord(encoded) // which gives its data the form that the earlier record's has
	stored = cmp.Or(stored, now)
	return hashOf(before.Title, before.Data, before.Text) == hashOf(stored.Title, stored.Data, stored.Text)
}
