package destination

import (
	"context"
	"fmt"
	"slices"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/diskmap"
	"github.com/yoink-browser/yoink/internal/feature/since"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A recordWatch notes what a run has written, to compare it with the earlier output.
type recordWatch struct {
	output.RecordWriter
	destination   *Destination
	count, worked int
	// own counts the pages that have content of their own.
	own int
	// doubted has the others, each with failedMark or with its title. It is nil until there is one.
	doubted *diskmap.Map
	// deadEnd is the first record, if it has next to no link on its site.
	deadEnd *output.ListedPage
}

const failedMark = "\x00"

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
	if !w.destination.DoubtsLosses || w.destination.stdout != nil {
		return nil
	}
	listing := func() output.ListedPage { return output.Listing(w.format(), r, w.destination.KeepFragments) }
	if w.count == 1 && r.Worked() && isDeadEnd(r) {
		w.deadEnd = new(listing())
	}
	isBlank := r.Title+r.Text == "" && r.File == nil
	if r.Worked() && r.DuplicateOf == "" && !isBlank {
		w.own++
		return nil
	}
	if w.doubted == nil {
		if w.doubted, err = diskmap.New(); err != nil {
			return err
		}
	}
	page, mark := listing(), failedMark
	if w.format() == sitemapFormat && r.Worked() {
		// A sitemap would name a redirect by its target.
		asked := *r
		asked.FinalURL = r.URL
		page = output.Listing(sitemapFormat, &asked, false)
	} else if r.Worked() {
		mark = "=" + page.Title
	}
	return w.doubted.Put(page.Name, []byte(mark))
}

func isDeadEnd(r *crawl.Record) bool {
	onSite := 0
	for _, link := range r.Links {
		if weburl.Hostname(link) == weburl.Hostname(r.FinalURL) {
			onSite++
		}
	}
	return onSite < since.LeastLost
}

// findLosses returns an error if more of the earlier output's pages have failed, or become blank or a copy of another, than pages
// have content of their own. So it does if the start page has turned into another that leads nowhere, as a maintenance notice does.
func (w *recordWatch) findLosses(ctx context.Context) error {
	isDeadEnd := w.deadEnd != nil && w.count <= since.LeastLost
	if !isDeadEnd && (w.doubted == nil || w.count-w.own <= w.own) {
		return nil
	}
	listed, lost, isReplaced := 0, 0, false
	for page := range output.Listed(w.format(), w.destination.openOld(ctx)) {
		listed++
		isReplaced = isReplaced || isDeadEnd && page.Name == w.deadEnd.Name && page.Title != w.deadEnd.Title
		if w.doubted == nil {
			continue
		}
		mark, err := w.doubted.Get(page.Name)
		if err != nil {
			return err
		}
		if mark != nil && string(mark) != "="+page.Title {
			lost++
		}
	}
	var loss string
	switch {
	case isReplaced && listed > max(since.LeastLost, 2*w.count):
		loss = fmt.Sprintf("the start page led to %d pages, and is now %.80q with next to no link", listed-1, w.deadEnd.Title)
	case lost >= since.LeastLost && lost > w.own:
		loss = fmt.Sprintf("%d of %d earlier pages have failed or given way to another at once", lost, listed)
	default:
		return nil
	}
	return fmt.Errorf("%s, so %w. If the site has really changed so, add --accept-gone", loss, crawl.ErrSiteGone)
}

func (w *recordWatch) close() {
	if w.doubted != nil {
		w.doubted.Close()
	}
}
