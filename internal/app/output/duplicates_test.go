package output

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/filestore"
)

func TestAPageIsListedOnceUnderItsBestAddress(t *testing.T) {
	paths := []string{"/guide/index.html", "/guide/?ref=menu", "/guide/", "/g;sid=1"}
	for first := range paths {
		dir := t.TempDir()
		files, err := filestore.Open(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		var listed bytes.Buffer
		sitemap, err := NewSitemap(&listed, SitemapOptions{})
		if err != nil {
			t.Fatal(err)
		}
		records := []*crawl.Record{{URL: "https://e.test/form", FinalURL: "https://e.test/form", Title: "Form", NoIndex: true, Depth: 1}}
		for i := range paths {
			url := "https://e.test" + paths[(first+i)%len(paths)]
			r := &crawl.Record{URL: url, FinalURL: url, StatusCode: 200, Title: "Guide", Depth: 1}
			if i > 0 {
				r.DuplicateOf = records[1].URL
			}
			records = append(records, r)
		}
		for _, writer := range []RecordWriter{NewMarkdownFolder(t.Context(), files, false), sitemap} {
			for _, r := range records {
				if err := writer.Write(r); err != nil {
					t.Fatal(err)
				}
			}
			if err := writer.Close(); err != nil {
				t.Fatal(err)
			}
		}
		index, _ := os.ReadFile(filepath.Join(dir, indexName))
		top, _ := filepath.Glob(filepath.Join(dir, "*", "*.md"))
		below, _ := filepath.Glob(filepath.Join(dir, "*", "*", "*.md"))
		if len(top)+len(below) != 1 || strings.Count(string(index), ".md)") != 1 {
			t.Fatalf("from %s: files %v %v, index:\n%s", paths[first], top, below, index)
		}
		page, _ := os.ReadFile(append(top, below...)[0])
		isBest := strings.Contains(string(page), `"https://e.test/guide/"`) && strings.Contains(listed.String(), "/guide/</loc>")
		if !isBest || strings.Count(listed.String(), "<loc>") != 1 {
			t.Errorf("from %s:\n%s\n%s", paths[first], page, &listed)
		}
	}
}
