package destination

import (
	"context"
	"fmt"
	"slices"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/diskmap"
	"github.com/yoink-browser/yoink/internal/feature/since"
)

// A recordWatch notes what a run has written, to compare it with the earlier output.
type recordWatch struct {
	output.RecordWriter
	destination   *Destination
	count, worked int
	// failed has the pages that did not work. It is nil until there is one.
	failed *diskmap.Map
	// bare is the first record, if it has no link.
	bare *output.ListedPage
}

func (w *recordWatch) format() string {
	if w.destination.isFolder {
		return output.FolderFormat
	}
	return w.destination.format
}

// carriesMissed has the formats that list a whole site, or that a later crawl compares with.
var carriesMissed = []string{"json", "jsonl", sitemapFormat, output.FolderFormat}

func (w *recordWatch) Write(r *crawl.Record) error {
	if r.Change == crawl.ChangeMissed && !slices.Contains(carriesMissed, w.format()) {
		return nil
	}
	w.count++
	if r.Worked() || len(r.LastGood) > 0 {
		w.worked++
	}
	if err := w.note(r); err != nil {
		return err
	}
	return w.RecordWriter.Write(r)
}

func (w *recordWatch) note(r *crawl.Record) (err error) {
	isBare := w.count == 1 && len(r.Links) == 0
	if !w.destination.DoubtsLosses || w.destination.stdout != nil || r.Worked() && !isBare {
		return nil
	}
	page := output.Listing(w.format(), r, w.destination.KeepFragments)
	if r.Worked() {
		w.bare = &page
		return nil
	}
	if w.failed == nil {
		if w.failed, err = diskmap.New(); err != nil {
			return err
		}
	}
	return w.failed.Put(page.Name, []byte{1})
}

// findLosses returns an error if more of the earlier output's pages have failed than pages have worked, or if its start page has
// turned into another that leads nowhere, as a maintenance notice does.
func (w *recordWatch) findLosses(ctx context.Context) error {
	isBare := w.bare != nil && w.count == 1
	if !isBare && (w.failed == nil || w.count-w.worked <= w.worked) {
		return nil
	}
	listed, lost, isReplaced := 0, 0, false
	for page := range output.Listed(w.format(), w.destination.openOld(ctx)) {
		listed++
		if isBare {
			isReplaced = isReplaced || page.Name == w.bare.Name && page.Title != w.bare.Title
			continue
		}
		failed, err := w.failed.Get(page.Name)
		if err != nil {
			return err
		}
		lost += len(failed)
	}
	var loss string
	switch {
	case isReplaced && listed > since.LeastLost:
		loss = fmt.Sprintf("the start page led to %d pages, and is now %.80q with no link", listed-1, w.bare.Title)
	case lost >= since.LeastLost && lost > w.worked:
		loss = fmt.Sprintf("%d of %d earlier pages have failed at once", lost, listed)
	default:
		return nil
	}
	return fmt.Errorf("%s, so %w. If the site has really changed so, add --accept-gone", loss, crawl.ErrSiteGone)
}

func (w *recordWatch) close() {
	if w.failed != nil {
		w.failed.Close()
	}
}
