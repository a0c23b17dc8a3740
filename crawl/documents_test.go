package crawl_test

import (
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

func pdfSaying(text string) string { return NewPDF("BT /F 12 Tf 72 600 Td (" + text + ") Tj ET") }

func TestWithMarkdownAFileIsAPage(t *testing.T) {
	t.Parallel()
	inEachMode(t, func(t *testing.T, mode load.Options) {
		site := New(t, Pages{
			"/":         Links("/a.pdf", "/get.php", "/cut.pdf", "/notes.md", "/photo") + "<object data=/held.pdf></object>",
			"/a.pdf":    Reply(200, pdfSaying("Linked"), "Content-Type", "application/octet-stream", "Content-Disposition", "attachment"),
			"/get.php":  Reply(200, pdfSaying("Mislabelled"), "Content-Type", "text/html"),
			"/held.pdf": pdf(pdfSaying("Embedded")), "/cut.pdf": pdf(pdfSaying("Cut")[:60]),
			"/notes.md": Reply(200, "# Notes\n\n[On](/on)", "Content-Type", "text/plain"), "/on": "end",
			"/photo": Reply(200, "GIF89a", "Content-Type", "image/gif"),
		})
		got := crawlSite(t, site, crawl.Options{Markdown: true, Load: mode})
		got.wantPages(t, "/", "/a.pdf", "/get.php", "/cut.pdf", "/held.pdf", "/notes.md", "/on", "/photo")
		for path, want := range map[string]string{"/a.pdf": "Linked", "/get.php": "Mislabelled", "/held.pdf": "Embedded", "/photo": ""} {
			equal(t, path, got.pages[path].Markdown+got.pages[path].Text+got.pages[path].Error, want+want)
		}
		equal(t, "titles", got.pages["/a.pdf"].Title+" "+got.pages["/notes.md"].Title, "a.pdf Notes")
		equal(t, "the page links to what it embeds", strings.Contains(got.pages["/"].Markdown, site.URL+"/held.pdf"), true)
		got.wantError(t, "/cut.pdf", "damaged")
		equal(t, "the damaged file's status", got.pages["/cut.pdf"].StatusCode, 200)
		equal(t, "requests for a picture", len(site.Hits("/photo")), 1)
	})
}

func TestWithoutMarkdownAFileIsNotRead(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/a.pdf", "/b"), "/a.pdf": pdf("%PDF-"), "/b": Reply(200, pdfSaying("a"), "Content-Type", "text/html")})
	got := crawlSite(t, site, crawl.Options{})
	equal(t, "text and errors", got.pages["/a.pdf"].Error+got.pages["/b"].Text, "")
}

func TestASavedFileIsAPage(t *testing.T) {
	t.Parallel()
	scraper, err := crawl.NewScraper(t.Context(), crawl.Options{Markdown: true})
	if err != nil {
		t.Fatal(err)
	}
	defer scraper.Close()
	for name, c := range map[string][2]string{"-": {pdfSaying("Tea"), "Tea"}, "file:///a.csv": {"a,b", "| a | b |\n| --- | --- |"}} {
		record, err := scraper.Saved(t.Context(), strings.NewReader(c[0]), &extract.Request{URL: name}, "")
		if err != nil || record.Markdown != c[1] {
			t.Errorf("%s gave %+v, %v", name, record, err)
		}
	}
}
