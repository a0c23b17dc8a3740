package output

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/diskmap"
	"github.com/yoink-browser/yoink/internal/filestore"
	"github.com/yoink-browser/yoink/internal/page/markdown"
	"github.com/yoink-browser/yoink/internal/scratch"
	"github.com/yoink-browser/yoink/internal/web/filename"
	"github.com/yoink-browser/yoink/internal/web/robots"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const indexName = "llms.txt"

type markdownFolder struct {
	ctx   context.Context
	store filestore.Store
	// index gathers the lines of llms.txt on disk, so that memory does not grow with the crawl. It is nil until the first page,
	// so that a run that fails to start leaves the last one's as it was.
	index *os.File
	spool *scratch.Dir
	// settled has a hash of each file that was written or confirmed, by its name, and removed for one that is no more.
	// holders has the file of each final address and of each original. Both are nil until the first page.
	settled, holders *diskmap.Map
	// unindexed has the hosts whose start page has noindex.
	unindexed map[string]robots.Site
	// failed has the files of the pages that have failed for now.
	failed *diskmap.Map
	// updates is set if the records have a Change.
	updates                 bool
	hasPages, keepFragments bool
}

// NewMarkdownFolder returns a writer that puts each page in a file of its own, named by package filename, and at Close lists
// the files in llms.txt. It replaces llms.txt and the files of the same pages, and leaves other files alone.
// Failed pages and responses that are no pages get no file. Nor do those whose noindex says that they are no content.
// Duplicates share one file, which has the best of their addresses.
//
// A page that has failed keeps its file and its line in llms.txt, and so do those that it may have led to.
// Records with a Change bring the folder up to date: a page that is gone loses its file, and one that was missed keeps it.
func NewMarkdownFolder(ctx context.Context, store filestore.Store, keepFragments bool) RecordWriter {
	return &markdownFolder{ctx: ctx, store: store, keepFragments: keepFragments, unindexed: map[string]robots.Site{}}
}

func (f *markdownFolder) Write(r *crawl.Record) error {
	hasFile := r.Error == "" && r.File == nil && (r.Title+r.Text+r.Markdown != "" || len(r.Data) > 0)
	if !hasFile && r.Error == "" && r.Change != crawl.ChangeGone {
		// A page that has come back blank has failed, if the last index lists it.
		if f.failed != nil && r.File == nil {
			return f.failed.Put(filename.ForPage(f.addressOf(r.URL)), []byte{1})
		}
		return nil
	}
	if err := f.start(cmp.Or(weburl.Hostname(r.URL), "Pages")); err != nil {
		return err
	}
	if r.NoIndex && r.Depth == 0 {
		f.unindexed[weburl.Hostname(r.FinalURL)] = robots.Site{Unindexed: true, NamesCanonical: r.Canonical != ""}
	}
	f.updates = f.updates || r.Change != ""
	own := filename.ForPage(f.addressOf(r.URL))
	switch isLeftOut := f.leavesOut(r); {
	case r.Change == crawl.ChangeMissed && r.DuplicateOf != "":
		return f.removeCopy(own, r.DuplicateOf)
	case r.Change == crawl.ChangeGone:
		return f.remove(own)
	case r.Change == crawl.ChangeMissed, len(r.LastGood) > 0:
		return f.restore(r, own)
	case r.IsNotFound() && r.Change == "":
		_, err := f.settled.Add(own, []byte(removed))
		return err
	case r.Error != "", !r.Worked() && f.has(own), r.Incomplete && r.Change == "" && f.hasFarMore(own, r):
		return f.failed.Put(own, []byte{1})
	case isLeftOut && r.Change == "":
		return nil
	case isLeftOut:
		return f.remove(own)
	}
	return f.writePage(r)
}

// leavesOut spares a page that calls itself canonical. That is content which is only held back from search, as a wiki's
// fresh edits are. A view of a page takes a second parameter.
func (f *markdownFolder) leavesOut(r *crawl.Record) bool {
	isCanonical := weburl.Unescape(r.Canonical) == weburl.Unescape(f.addressOf(r.FinalURL)) && !strings.Contains(r.Canonical, "&")
	return r.NoIndex && r.Depth > 0 && !isCanonical && f.unindexed[weburl.Hostname(r.FinalURL)].Disowns(r.FinalURL, r.Canonical)
}

// removeCopy removes the file of a duplicate that no link has led to, if this run has dealt with its original.
func (f *markdownFolder) removeCopy(name, original string) error {
	state, err := f.settled.Get(filename.ForPage(f.addressOf(original)))
	if state == nil {
		return err
	}
	if own, err := f.settled.Get(name); own != nil || err != nil {
		return err
	}
	return f.remove(name)
}

// restore writes a page's last good record, if the folder has no file for it, as in an export to a new one.
func (f *markdownFolder) restore(r *crawl.Record, name string) error {
	good := LastGood(r)
	if good == nil || good.Markdown == "" || f.leavesOut(good) || f.has(indexName) || f.has(name) {
		return nil
	}
	return f.writePage(good)
}

func (f *markdownFolder) has(name string) bool {
	file, err := f.store.Open(f.ctx, name)
	if err == nil {
		_ = file.Close() // it was only opened
	}
	return err == nil
}

// hasFarMore reports whether a page's file has over twice the Markdown of its record.
func (f *markdownFolder) hasFarMore(name string, r *crawl.Record) bool {
	page, err := markdownPage(r)
	if err != nil {
		return false
	}
	file, err := f.store.Open(f.ctx, name)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = io.CopyN(io.Discard, file, int64(len(page)+len(r.Markdown)+1))
	return err == nil
}

func (f *markdownFolder) writePage(r *crawl.Record) error {
	r, name, err := f.place(r)
	if name == "" || err != nil {
		return err
	}
	page, err := markdownPage(r)
	if err == nil && (r.Change != crawl.ChangeSame || !f.holds(name, page)) {
		err = f.store.Put(f.ctx, name, strings.NewReader(page))
	}
	if err != nil {
		return err
	}
	entry := "- [" + inlineMarkdown(cmp.Or(strings.TrimSpace(r.Title), weburl.Mask(r.URL))) + "](" + name + ")"
	if description := r.Metadata["description"]; description != "" {
		entry += ": " + inlineMarkdown(description)
	}
	f.hasPages = true
	_, err = f.index.WriteString(entry + "\n")
	return err
}

// holds reports whether a file is as it would be written. Leaving it alone keeps its time, which tools that sync go by.
func (f *markdownFolder) holds(name, page string) bool {
	file, err := f.store.Open(f.ctx, name)
	if err != nil {
		return false
	}
	defer file.Close()
	old, err := io.ReadAll(io.LimitReader(file, int64(len(page))+1))
	return err == nil && string(old) == page
}

func (f *markdownFolder) start(site string) (err error) {
	if f.index != nil {
		return nil
	}
	if f.spool, err = scratch.New(); err != nil {
		return err
	}
	for _, table := range []**diskmap.Map{&f.settled, &f.holders, &f.failed} {
		if *table, err = diskmap.New(); err != nil {
			return err
		}
	}
	if f.index, err = os.Create(filepath.Join(f.spool.Path, "entries")); err != nil {
		return err
	}
	_, err = fmt.Fprintf(f.index, "# %s\n\n## Pages\n\n", inlineMarkdown(site))
	return err
}

func (f *markdownFolder) Close() error {
	for _, table := range []*diskmap.Map{f.settled, f.holders, f.failed} {
		if table != nil {
			defer table.Close()
		}
	}
	if f.spool != nil {
		defer f.spool.Remove()
	}
	if f.index == nil {
		return nil
	}
	defer f.index.Close()
	if !f.hasPages && !f.updates {
		return nil
	}
	return f.writeIndex()
}

func inlineMarkdown(text string) string { return markdown.Escape(Printable(text)) }
