package output

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/page/markdown"
	"github.com/yoink-browser/yoink/internal/web/filename"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const indexName = "llms.txt"

type markdownFolder struct {
	root *os.Root
	// index is opened at the first record, so that a run that fails to start leaves the last one's as it was.
	index *os.File
}

// NewMarkdownFolder returns a writer that puts each page in a file of its own, named by package filename, and lists
// the files in llms.txt. It makes the folder if need be. It replaces llms.txt and the files of the same pages, and
// leaves other files alone. Failed pages and downloads get no file.
func NewMarkdownFolder(folder string) (RecordWriter, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	return &markdownFolder{root: root}, nil
}

func (f *markdownFolder) Write(r *crawl.Record) error {
	if r.Error != "" || r.File != nil {
		return nil
	}
	page, err := markdownPage(r)
	if err != nil {
		return err
	}
	name := filename.ForPage(r.URL)
	if err := f.replace(name, page); err != nil {
		return err
	}
	if err := f.startIndex(cmp.Or(weburl.Hostname(r.URL), "Pages")); err != nil {
		return err
	}
	entry := "- [" + inlineMarkdown(cmp.Or(strings.TrimSpace(r.Title), weburl.Mask(r.URL))) + "](" + name + ")"
	if description := r.Metadata["description"]; description != "" {
		entry += ": " + inlineMarkdown(description)
	}
	_, err = f.index.WriteString(entry + "\n")
	return err
}

// replace never leaves half a page under its name.
func (f *markdownFolder) replace(name, content string) error {
	if err := f.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	partial := name + ".partial"
	err := f.root.WriteFile(partial, []byte(content), 0o666)
	if err == nil {
		err = f.root.Rename(partial, name)
	}
	if err != nil {
		_ = f.root.Remove(partial)
	}
	return err
}

func (f *markdownFolder) startIndex(site string) (err error) {
	if f.index != nil {
		return nil
	}
	if f.index, err = f.root.Create(indexName); err != nil {
		return err
	}
	_, err = fmt.Fprintf(f.index, "# %s\n\n## Pages\n\n", inlineMarkdown(site))
	return err
}

func (f *markdownFolder) Close() error {
	if f.index == nil {
		return f.root.Close()
	}
	return errors.Join(f.index.Close(), f.root.Close())
}

func inlineMarkdown(text string) string { return markdown.Escape(Printable(text)) }
