package output

import (
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
)

func TestALineForEachRow(t *testing.T) {
	records := []*crawl.Record{
		{URL: "/1", Columns: []string{"url", "2025"}, Rows: []map[string]any{{"url": "/a", "2025": "=1"}}},
		{URL: "/copy", DuplicateOf: "/1", Columns: []string{"url"}, Rows: []map[string]any{{"url": "/a"}}},
		{URL: "/none", Data: map[string]any{"teas": []any{map[string]any{"name": "Assam"}, map[string]any{"name": "Sencha"}}}},
		{URL: "/2", Columns: []string{"url", "a.b"}, Rows: []map[string]any{{"url": "/b", "a.b": 7}}},
	}
	for _, c := range [][3]string{
		{"csv", "url,rows", "page_url,url,2025,a.b\n/1,/a,'=1,\n/2,/b,,7\n"},
		{"csv", "url,rows.url", "url,rows.url\n/1,/a\n/2,/b\n"},
		{"csv", "url,data.teas.name", "url,teas.name\n/1,\n/copy,\n/none,Assam\n/none,Sencha\n/2,\n"},
		{TableFormat, "url,rows", "url  2025  a.b\n/a   =1\n/b         7\n"},
	} {
		var out strings.Builder
		w, err := Layout{Columns: strings.Split(c[1], ",")}.NewRecordWriter(&out, c[0])
		check(t, err)
		for _, record := range records {
			check(t, w.Write(record))
		}
		if check(t, w.Close()); out.String() != c[2] {
			t.Errorf("%s of %s: got\n%s", c[0], c[1], &out)
		}
	}
}
