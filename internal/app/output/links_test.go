package output

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/extract"
)

type link struct {
	extract.Request
	dropped string
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func writeLinks(t *testing.T, format string, explain bool, links ...link) string {
	t.Helper()
	var out strings.Builder
	w, err := NewLinkWriter(&out, format, explain)
	check(t, err)
	for _, l := range links {
		check(t, w.Write(&l.Request, l.dropped))
	}
	check(t, w.Close())
	return out.String()
}

var (
	kept = link{Request: extract.Request{
		URL: "https://e.test/a?b&c", UniqueKey: "k", Method: "GET", Headers: http.Header{"X-A": {"1", "2"}},
		UserData: json.RawMessage(`{"z":9007199254740993,"a":1.10}`), Text: "<b>",
	}}
	offSite = link{extract.Request{URL: "https://other.test/", Method: "GET", Text: "日本語"}, "strategy"}
)

func TestLinksAsJSON(t *testing.T) {
	const first = `{"url":"https://e.test/a?b&c","unique_key":"k","method":"GET","headers":{"X-A":"1, 2"},"payload":"","label":"",` +
		`"user_data":{"z":9007199254740993,"a":1.10},"text":"<b>","rel":"","source":""}`
	const second = `{"url":"https://other.test/","unique_key":"","method":"GET","headers":{},"payload":"","label":"",` +
		`"user_data":null,"text":"日本語","rel":"","source":"","dropped":"strategy"}`
	same(t, writeLinks(t, "jsonl", true, kept, offSite), first+"\n"+second+"\n")
	same(t, writeLinks(t, "json", true, kept, offSite), "[\n"+first+",\n"+second+"\n]\n")
	same(t, writeLinks(t, "jsonl", false, kept, offSite), first+"\n")
}

func TestNoLinks(t *testing.T) {
	want := map[string]string{"json": "[]\n", "csv": "url,unique_key,method,headers,payload,label,user_data,text,rel,source\n"}
	for _, format := range LinkFormats {
		same(t, writeLinks(t, format, false), want[format])
	}
}

func TestLinksAsCSV(t *testing.T) {
	same(t, writeLinks(t, "csv", true, kept, offSite), `url,unique_key,method,headers,payload,label,user_data,text,rel,source,dropped
https://e.test/a?b&c,k,GET,"{""X-A"":""1, 2""}",,,"{""z"":9007199254740993,""a"":1.10}",<b>,,,
https://other.test/,,GET,,,,,日本語,,,strategy
`)
}

func TestCSVDefusesFormulas(t *testing.T) {
	for text, prefix := range map[string]string{
		"=1+1": "'", "+1": "'", "-2+3": "'", "@SUM(A1)": "'", "\tx": "'", "\rx": "'", "  =1": "'", "\n=1": "'", "＝1": "'",
		"a=1": "", " a": "", "": "", "1-2": "",
	} {
		out := writeLinks(t, "csv", false, link{Request: extract.Request{Text: text}})
		rows, err := csv.NewReader(strings.NewReader(out)).ReadAll()
		check(t, err)
		same(t, rows[1][slices.Index(rows[0], "text")], prefix+text)
	}
}

func TestLinksAsURLs(t *testing.T) {
	same(t, writeLinks(t, "urls", true, kept, offSite), "https://e.test/a?b&c\nhttps://other.test/\tdropped: strategy\n")
}

func TestTableAlignsAndNeverCutsURLs(t *testing.T) {
	long := link{Request: extract.Request{URL: "https://e.test/" + strings.Repeat("x", 300), Method: "POST", Text: strings.Repeat("語", 50)}}
	same(t, writeLinks(t, "table", true, kept, offSite), `DROPPED   TEXT    URL
          <b>     https://e.test/a?b&c
strategy  日本語  https://other.test/
`)
	same(t, writeLinks(t, "table", false, long),
		"TEXT"+strings.Repeat(" ", 37)+"METHOD  URL\n"+strings.Repeat("語", 19)+"…  POST    "+long.URL+"\n")
}

func TestTableRepeatsItsHeadingWhenColumnsGrow(t *testing.T) {
	links := slices.Repeat([]link{kept}, 2*tableBatch)
	if out := writeLinks(t, "table", true, links...); strings.Count(out, "URL\n") != 1 {
		t.Error("the heading is repeated for rows that fit")
	}
	out := writeLinks(t, "table", true, append(links, offSite)...)
	if !strings.HasSuffix(out, "\n\nDROPPED   TEXT    URL\nstrategy  日本語  https://other.test/\n") {
		t.Errorf("the table ends with %q", out[len(out)-100:])
	}
}

const hostile = "a\x1b]0;title\a\u009b2J\r\n\u202e\x9b\x00z"

func checkHarmless(t *testing.T, format, out string) {
	t.Helper()
	if strings.ContainsAny(out, "\x1b\a\u009b\r\u202e\x00") || strings.ToValidUTF8(out, "") != out {
		t.Errorf("%s has control characters: %q", format, out)
	}
}

func TestLinkTextCannotDriveATerminal(t *testing.T) {
	for _, format := range []string{"table", "urls"} {
		checkHarmless(t, format, writeLinks(t, format, true, link{extract.Request{URL: hostile, Text: hostile, Label: hostile, Method: hostile}, "invalid"}))
	}
	same(t, Printable("é 👩\u200d💻\tשלום"), "é 👩\u200d💻 שלום")
}

type fullDisk struct{}

var errFull = errors.New("the disk is full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestLinkWritersReportWriteErrors(t *testing.T) {
	for _, format := range LinkFormats {
		w, err := NewLinkWriter(fullDisk{}, format, false)
		check(t, err)
		if err := errors.Join(w.Write(&kept.Request, ""), w.Close()); !errors.Is(err, errFull) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

func TestUnknownFormatListsTheChoices(t *testing.T) {
	_, err := NewLinkWriter(io.Discard, "xml", false)
	same(t, fmt.Sprint(err), `"xml" is not a format: choose from jsonl, json, csv, urls, table`)
	_, err = NewRecordWriter(io.Discard, "xml")
	same(t, fmt.Sprint(err), `"xml" is not a format: choose from jsonl, json, csv, parquet, text, urls, markdown, sitemap`)
}

func BenchmarkWrite100000Links(b *testing.B) {
	r := &extract.Request{URL: "https://e.test/products/12345", UniqueKey: "https://e.test/products/12345", Method: "GET", Text: "A product"}
	for _, format := range LinkFormats {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				w, err := NewLinkWriter(io.Discard, format, false)
				for i := 0; i < 100_000 && err == nil; i++ {
					err = w.Write(r, "")
				}
				check(b, err)
				check(b, w.Close())
			}
		})
	}
}
