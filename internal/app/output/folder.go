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
	// holders has the file of each final address. Both are nil until the first page.
	settled, holders *diskmap.Map
	// updates is set if the records have a Change.
	updates       bool
	keepFragments bool
}

// NewMarkdownFolder returns a writer that puts each page in a file of its own, named by package filename, and at Close lists
// the files in llms.txt. It replaces llms.txt and the files of the same pages, and leaves other files alone.
// Failed pages and responses that are no pages get no file.
//
// Records with a Change bring the folder up to date. A page that is gone loses its file. One that is unknown,
// or has no record, keeps its file and its line in llms.txt.
func NewMarkdownFolder(ctx context.Context, store filestore.Store, keepFragments bool) RecordWriter {
	return &markdownFolder{ctx: ctx, store: store, keepFragments: keepFragments}
}

func (f *markdownFolder) Write(r *crawl.Record) error {
	hasFile := r.Error == "" && r.File == nil && (r.Title+r.Text+r.Markdown != "" || len(r.Data) > 0)
	if !hasFile && r.Change != crawl.ChangeGone {
		return nil
	}
	if err := f.start(cmp.Or(weburl.Hostname(r.URL), "Pages")); err != nil {
		return err
	}
	switch f.updates = f.updates || r.Change != ""; r.Change {
	case crawl.ChangeUnknown:
		return nil
	case crawl.ChangeGone:
		return f.remove(filename.ForPage(f.addressOf(r.URL)))
	}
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
	for _, table := range []**diskmap.Map{&f.settled, &f.holders} {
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
	for _, table := range []*diskmap.Map{f.settled, f.holders} {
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
	return f.writeIndex()
}

func inlineMarkdown(text string) string { return markdown.Escape(Printable(text)) }
