package sitemap

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
)

// samples each list /é and /b, among links that are no pages of theirs.
var samples = []string{
	urlset("<url><loc>/é</loc></url><url><loc>/b</loc></url>"),
	`<rss xmlns:atom="http://www.w3.org/2005/Atom"><channel><link>/home</link><image><link>/logo</link></image>
	<item><atom:link href="/self"/><link> /é </link><description>a&nbsp;<br><link>/inner</link></description></item>
	<item><link><![CDATA[/b]]></link></item></channel></rss>`,
	`<rdf:RDF xmlns:rdf="urn:rdf" xmlns="urn:rss"><channel><link>/home</link></channel><item><link>/é</link></item><item><link>/b</link></item></rdf:RDF>`,
	`<feed xmlns="http://www.w3.org/2005/Atom"><link href="/home"/><entry><link href="/a.mp3" rel="enclosure"/><link href="/é"/></entry>
	<entry><source><link href="/origin"/></source><link rel="alternate" href="/b">text</link></entry></feed>`,
}

func encodings(t *testing.T, text string) []string {
	declared := `<?xml version="1.0" encoding="UTF-16"?>` + text
	files := []string{text, gzipped(t, text), declared}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		file, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(declared)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file, gzipped(t, file))
	}
	return files
}

func TestEveryFormatIsReadInEveryEncoding(t *testing.T) {
	for _, sample := range samples {
		for _, file := range encodings(t, sample) {
			if got, err := locations(strings.NewReader(file)); got != "/é /b" || err != nil {
				t.Errorf("%q: got %q, %v", file, got, err)
			}
		}
	}
}

func TestACutAtAnyByteGivesTheReadersError(t *testing.T) {
	cut := errors.New("cut")
	for _, file := range encodings(t, samples[1]) {
		for length := range len(file) {
			got, err := locations(io.MultiReader(strings.NewReader(file[:length]), iotest.ErrReader(cut)))
			// A cut in gzip's trailer loses nothing.
			if whole := err == nil && got == "/é /b"; !whole && !errors.Is(err, cut) || !strings.HasPrefix("/é /b", got) {
				t.Fatalf("%q: got %q, %v", file[:length], got, err)
			}
		}
	}
	if _, err := locations(strings.NewReader("<urlset><url>")); err == nil || errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("bad XML gave %v, which must not look like a cut", err)
	}
}
