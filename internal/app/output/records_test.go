package output

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/crawl"
)

var (
	crawledAt = time.Date(2025, 3, 4, 5, 6, 7, 123456000, time.UTC)
	full      = &crawl.Record{
		URL: "https://e.test/a?b&c", FinalURL: "https://e.test/b", StatusCode: 404, Title: "=Café", Text: "one <two>",
		Links: []string{"https://e.test/1", "https://e.test/2"}, Metadata: map[string]string{"author": "Ann"}, Depth: 2,
		CrawledAt: crawledAt, Label: "product", UserData: json.RawMessage(`{"id":9007199254740993}`), Source: "https://e.test/",
		Rendered: "load", Error: "not found", Data: map[string]any{"n": json.Number("9007199254740993")}, HTML: "<p>", Incomplete: true,
		Dropped: []crawl.DroppedLink{{URL: "mailto:a", Reason: "scheme"}},
	}
	bare = &crawl.Record{URL: "https://e.test/", CrawledAt: crawledAt}
)

func writeRecords(t *testing.T, format string, records ...*crawl.Record) string {
	t.Helper()
	var out strings.Builder
	w, err := NewRecordWriter(&out, format)
	check(t, err)
	for _, r := range records {
		check(t, w.Write(r))
	}
	check(t, w.Close())
	return out.String()
}

func TestRecordsAsJSON(t *testing.T) {
	same(t, writeRecords(t, "jsonl", bare), `{"url":"https://e.test/","final_url":"","status_code":0,"title":"","text":"","links":[],`+
		`"metadata":{},"depth":0,"crawled_at":"2025-03-04T05:06:07.123456Z","label":"","user_data":null,"source":"","rendered":""}`+"\n")
	same(t, writeRecords(t, "json"), "[]\n")
	if out := writeRecords(t, "json", full, bare); !json.Valid([]byte(out)) || !strings.Contains(out, "one <two>") {
		t.Errorf("got %s", out)
	}
	if bare.Links != nil {
		t.Error("writing changed the record")
	}
}

func TestRecordsAsCSV(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(writeRecords(t, "csv", full))).ReadAll()
	check(t, err)
	same(t, strings.Join(rows[1], "|"), `https://e.test/a?b&c|https://e.test/b|404|'=Café|one <two>|["https://e.test/1","https://e.test/2"]|`+
		`{"author":"Ann"}|2|2025-03-04T05:06:07.123456Z|product|{"id":9007199254740993}|https://e.test/|load|not found|`+
		`{"n":9007199254740993}|<p>|true|[{"url":"mailto:a","reason":"scheme"}]||||false|||||||||||`)
	same(t, writeRecords(t, "csv"), strings.Join(rows[0], ",")+"\n")
}

func TestEveryFieldHasAColumn(t *testing.T) {
	names := func(of reflect.Type, tag string) (names []string) {
		for field := range of.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get(tag), ","); name != "" && name != "-" {
				names = append(names, name)
			}
		}
		return names
	}
	want := strings.Join(names(reflect.TypeFor[crawl.Record](), "json"), " ")
	same(t, strings.Join(recordColumns, " "), want)
	same(t, strings.Join(names(parquetRow, "parquet"), " "), want)
}

func TestRecordsAsTextAndURLs(t *testing.T) {
	same(t, writeRecords(t, "urls", full, bare), "https://e.test/a?b&c\nhttps://e.test/\n")
	same(t, writeRecords(t, "text", full), `URL: https://e.test/a?b&c
Final URL: https://e.test/b
Status: 404
Title: =Café
Label: product
Error: not found
Data: {"n":9007199254740993}

one <two>

---

`)
	for _, format := range []string{"text", "urls"} {
		record := &crawl.Record{URL: hostile, Title: hostile, Text: hostile, Error: hostile, Data: map[string]any{"a": hostile}}
		checkHarmless(t, format, writeRecords(t, format, record))
	}
}

func TestAFullDiskShowsOnTheWrite(t *testing.T) {
	for _, format := range RecordFormats {
		w, err := NewRecordWriter(fullDisk{}, format)
		check(t, err)
		if err = w.Write(full); format == "parquet" || format == "sitemap" {
			check(t, w.Write(&crawl.Record{URL: "https://a.test/", FinalURL: "https://a.test/", StatusCode: 200, Title: "A"}))
			err = w.Close()
		}
		if !errors.Is(err, errFull) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}
