package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/yoink-browser/yoink/crawl"
)

func readAll(r io.Reader) (records []*crawl.Record, err error) {
	for record, err := range ReadRecords(r) {
		if err != nil {
			return records, err
		}
		records = append(records, record)
	}
	return records, nil
}

func TestReadsRecordsAsPeopleSaveThem(t *testing.T) {
	lines, array := writeRecords(t, "jsonl", full, bare), writeRecords(t, "json", full, bare)
	var indented bytes.Buffer
	check(t, json.Indent(&indented, []byte(array), "", "  "))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(lines)
	check(t, err)
	for name, text := range map[string]string{
		"lines": lines, "array": array, "indented": indented.String(), "UTF-16": utf16, "BOM": "\uFEFF" + array,
		"CRLF and blank lines": "\r\n" + strings.ReplaceAll(lines, "\n", "\r\n \r\n"), "no last line end": strings.TrimSpace(lines),
	} {
		t.Run(name, func(t *testing.T) {
			records, err := readAll(iotest.OneByteReader(strings.NewReader(text)))
			check(t, err)
			same(t, writeRecords(t, "jsonl", records...), lines)
		})
	}
}

func TestReadsNothingAndVeryLongLines(t *testing.T) {
	long := writeRecords(t, "jsonl", &crawl.Record{URL: "https://e.test/", Text: strings.Repeat("x", 5<<20)})
	for text, want := range map[string]int{"": 0, "\n": 0, "[]\n": 0, long: 1} {
		if records, err := readAll(strings.NewReader(text)); err != nil || len(records) != want {
			t.Errorf("%.20q: %d records, %v", text, len(records), err)
		}
	}
}

func TestReadErrorsNameTheLine(t *testing.T) {
	good := writeRecords(t, "jsonl", bare)
	for text, want := range map[string]string{
		good + "\n" + good[:30]:                             "line 3: the JSON is cut short",
		good + good[:30] + "\n" + good:                      "line 2: this is not JSON",
		"[\n" + good + ",\n7]":                              "line 4: this is JSON, but not a crawl record",
		"[\n" + good:                                        "the JSON is cut short",
		"url,title\n":                                       "line 1: this is not JSON",
		good + "]":                                          "line 2: this is not JSON",
		good + `{"name":"x"}`:                               "line 2: this is JSON, but not a crawl record",
		writeLinks(t, "jsonl", true, offSite):               "line 1: this is a link from extract",
		writeLinks(t, "json", false, kept):                  "line 2: this is a link from extract",
		`{"url":"u","status_code":200,"depth":"2"}`:         "line 1: a crawl record's depth cannot be a JSON string",
		`{"url":"u","status_code":200,"crawled_at":"noon"}`: `line 1: crawled_at cannot be "noon"`,
	} {
		for _, in := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			if _, err := readAll(in); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%q: got %v, want %s", text, err, want)
			}
		}
	}
}

func FuzzReadRecords(f *testing.F) {
	f.Add(`[{"url":"u","status_code":200},` + "\n" + `{"url":"v","status_code":0}]`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := readAll(strings.NewReader(text)); err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("%v names no line", err)
		}
	})
}
