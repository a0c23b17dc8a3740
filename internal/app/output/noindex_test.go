package output

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/filestore"
)

func TestWhichPagesWithNoindexGetAFile(t *testing.T) {
	const site = "https://e.test/"
	for name, c := range map[string]struct {
		start crawl.Record
		want  string
	}{
		"indexed start":              {crawl.Record{}, "start fresh"},
		"all noindex":                {crawl.Record{NoIndex: true}, "start fresh tool path"},
		"all noindex with canonical": {crawl.Record{NoIndex: true, Canonical: site}, "start fresh path"},
	} {
		dir := t.TempDir()
		files, err := filestore.Open(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		folder := NewMarkdownFolder(t.Context(), files, false)
		c.start.URL, c.start.Title = site, "start"
		records := []*crawl.Record{
			&c.start,
			{URL: site + "?id=a:b", Canonical: site + "?id=a:b", Title: "fresh", NoIndex: true, Depth: 1},
			{URL: site + "?id=a:b&do=history", Title: "tool", NoIndex: true, Depth: 1},
			{URL: site + "list", Title: "path", NoIndex: true, Depth: 1},
		}
		for _, r := range records {
			r.FinalURL = r.URL
			if err := folder.Write(r); err != nil {
				t.Fatal(err)
			}
		}
		if err := folder.Close(); err != nil {
			t.Fatal(err)
		}
		index, _ := os.ReadFile(filepath.Join(dir, indexName))
		for _, r := range records {
			if strings.Contains(string(index), "["+r.Title+"]") != strings.Contains(c.want, r.Title) {
				t.Errorf("%s: want %s, got\n%s", name, c.want, index)
			}
		}
	}
}
