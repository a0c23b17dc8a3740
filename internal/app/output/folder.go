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
	// index gathers llms.txt on disk, so that memory does not grow with the crawl. It is nil until the first page,
	// so that a run that fails to start leaves the last one's as it was.
	index *os.File
	spool *scratch.Dir
	// settled has the names of the files that were written, confirmed or removed. It is nil unless the records have a Change.
	settled *diskmap.Map
}

// NewMarkdownFolder returns a writer that puts each page in a file of its own, named by package filename, and at Close lists
// the files in llms.txt. It replaces llms.txt and the files of the same pages, and leaves other files alone.
// Failed pages and responses that are no pages get no file.
//
// Records with a Change bring the folder up to date. A page that is gone loses its file. One that is unknown,
// or has no record, keeps its file and its line in llms.txt.
func NewMarkdownFolder(ctx context.Context, store filestore.Store) RecordWriter {
	return &markdownFolder{ctx: ctx, store: store}
}

func (f *markdownFolder) Write(r *crawl.Record) error {
	hasFile := r.Error == "" && r.File == nil && (r.Title+r.Text+r.Markdown != "" || len(r.Data) > 0)
	if !hasFile && r.Change != crawl.ChangeGone {
		return nil
	}
	page, err := markdownPage(r)
	if err != nil {
		return err
	}
	name := filename.ForPage(r.URL)
	write := true
	if r.Change != "" {
		write, err = f.update(r, name, page)
	}
	if write && err == nil {
		err = f.store.Put(f.ctx, name, strings.NewReader(page))
	}
	if err != nil {
		return err
	}
	if err := f.startIndex(cmp.Or(weburl.Hostname(r.URL), "Pages")); err != nil || r.Change == crawl.ChangeGone || r.Change == crawl.ChangeUnknown {
		return err
	}
	entry := "- [" + inlineMarkdown(cmp.Or(strings.TrimSpace(r.Title), weburl.Mask(r.URL))) + "](" + name + ")"
	if description := r.Metadata["description"]; description != "" {
		entry += ": " + inlineMarkdown(description)
	}
	_, err = f.index.WriteString(entry + "\n")
	return err
}

func (f *markdownFolder) startIndex(site string) (err error) {
	if f.index != nil {
		return nil
	}
	if f.spool, err = scratch.New(); err != nil {
		return err
	}
	if f.index, err = os.Create(filepath.Join(f.spool.Path, indexName)); err != nil {
		f.spool.Remove()
		return err
	}
	_, err = fmt.Fprintf(f.index, "# %s\n\n## Pages\n\n", inlineMarkdown(site))
	return err
}

func (f *markdownFolder) Close() error {
	if f.settled != nil {
		defer f.settled.Close()
	}
	if f.index == nil {
		return nil
	}
	defer f.spool.Remove()
	defer f.index.Close()
	if f.settled != nil {
		if err := f.keepOldEntries(); err != nil {
			return err
		}
	}
	if _, err := f.index.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return f.store.Put(f.ctx, indexName, f.index)
}

func inlineMarkdown(text string) string { return markdown.Escape(Printable(text)) }
