package sitemap

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, text)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func urlset(entries string) string {
	return `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="urn:image">` + entries + "</urlset>"
}

// locations lists what a sitemap of at most 10 kB gives, with > before an index's entries.
func locations(r io.Reader) (string, error) {
	var got []string
	err := read(r, 10_000, func(loc string, isSitemap bool) error {
		if isSitemap {
			loc = ">" + loc
		}
		got = append(got, loc)
		return nil
	})
	return strings.Join(got, " "), err
}

func TestRead(t *testing.T) {
	for file, want := range map[string]string{
		urlset(""): "",
		urlset("<url><loc>\n/a?b&amp;c\n</loc></url><url><loc/></url><url><loc><![CDATA[/d&e]]></loc></url>"):                "/a?b&c /d&e",
		urlset("<url><image:image><image:loc>/i</image:loc></image:image><image:loc>/j</image:loc><loc>/a</loc></url>"):      "/a",
		urlset("<url><loc>/a?b=1&copy=2</loc></url>") + "<!-- cached --> junk <":                                             "/a?b=1&copy=2",
		"\ufeff\n<?xml version='1.0'?><s:sitemapindex xmlns:s='x'><s:sitemap><s:loc>/1</s:loc></s:sitemap></s:sitemapindex>": ">/1",
		`<?xml version="1.0" encoding="ISO-8859-1"?>` + urlset("<url><loc>/caf\xe9</loc></url>"):                             "/café",
		gzipped(t, urlset("<url><loc>/a</loc></url>")):                                                                       "/a",
		"\ufeffhttps://a.test/1\r\n\r\nnote\nHTTP://a.test/2\rhttp://a.test/3":                                               "https://a.test/1 HTTP://a.test/2 http://a.test/3",
	} {
		if got, err := locations(strings.NewReader(file)); got != want || err != nil {
			t.Errorf("%q: got %q, %v", file, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for file, want := range map[string]error{
		"":                                     ErrNotSitemap,
		"Not found\nhttps://a.test/":           ErrNotSitemap,
		"<!doctype html><html lang=en><title>": ErrNotSitemap,
		"<!-- unclosed":                        ErrNotSitemap,
		gzipped(t, urlset(strings.Repeat(" ", 20_000))):       ErrTooLarge,
		gzipped(t, strings.Repeat("https://a.test/\n", 2000)): ErrTooLarge,
	} {
		if _, err := locations(strings.NewReader(file)); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", file, err, want)
		}
	}
	if _, err := locations(strings.NewReader(urlset(strings.Repeat("<a>", 200)))); err == nil {
		t.Error("deep nesting was accepted")
	}
}

func TestFaultsEndTheReading(t *testing.T) {
	fault := errors.New("fault")
	for _, start := range []string{"<urlset><url><loc>http://a.test/</loc></url><url><loc>http://cut", "http://a.test/\nhttp://cut"} {
		got, err := locations(io.MultiReader(strings.NewReader(start), iotest.ErrReader(fault)))
		if got != "http://a.test/" || !errors.Is(err, fault) {
			t.Errorf("%q: got %q, %v", start, got, err)
		}
		if err := Read(strings.NewReader(start), func(string, bool) error { return fault }); !errors.Is(err, fault) {
			t.Errorf("%q: got %v", start, err)
		}
	}
}
