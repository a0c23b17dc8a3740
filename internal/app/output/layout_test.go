package output

import (
	"encoding/csv"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"go.yaml.in/yaml/v3"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/filestore"
)

var products = []*crawl.Record{
	{URL: "u1", CrawledAt: crawledAt, Data: map[string]any{"price": -3.5, "url": "=1+1", "tags": []string{"a"}, "sold": false, "mixed": 1}},
	{URL: "u2", CrawledAt: crawledAt, Data: map[string]any{"price": 0, "mixed": "x"}, File: &crawl.File{Size: 7}},
}

func writeLayout(t *testing.T, layout Layout, format string, records ...*crawl.Record) string {
	t.Helper()
	var out strings.Builder
	w, err := layout.NewRecordWriter(&out, format)
	check(t, err)
	for _, r := range records {
		check(t, w.Write(r))
	}
	check(t, w.Close())
	return out.String()
}

func TestChosenColumnsAsCSV(t *testing.T) {
	layout := Layout{Columns: []string{"url", "data.price", "data.url", "data.tags", "data.tags.0", "file.size"}}
	same(t, writeLayout(t, layout, "csv", products...), "url,price,data.url,tags,tags.0,file.size\nu1,-3.5,'=1+1,\"[\"\"a\"\"]\",a,\nu2,0,,,,7\n")
}

func TestChosenColumnsAsParquet(t *testing.T) {
	layout := Layout{Columns: []string{"url", "data.price", "data.sold", "data.mixed", "data.tags", "file.size", "crawled_at", "data.none"}}
	query := queryParquet(t, writeLayout(t, layout, "parquet", products...))
	same(t, query(`SELECT string_agg(column_type, '; ') AS types FROM (DESCRIBE FROM FILE)`),
		`[{"types":"VARCHAR; DOUBLE; BOOLEAN; VARCHAR; JSON; BIGINT; TIMESTAMP WITH TIME ZONE; VARCHAR"}]`)
	same(t, query(`SELECT * REPLACE (epoch_us(crawled_at) AS crawled_at) FROM FILE`),
		`[{"url":"u1","price":-3.5,"sold":false,"mixed":"1","tags":"[\"a\"]","file.size":null,"crawled_at":"1741064767123456","none":null},`+
			`{"url":"u2","price":0,"sold":null,"mixed":"x","tags":null,"file.size":"7","crawled_at":"1741064767123456","none":null}]`)
	same(t, queryParquet(t, writeLayout(t, layout, "parquet"))(`SELECT count(url) AS n FROM FILE`), `[{"n":"0"}]`)
}

func TestBadLayouts(t *testing.T) {
	for columns, want := range map[string]string{"price": "write data.NAME", "url url": "twice", "title.x": "no parts", "data.": "not a path"} {
		if err := (Layout{Columns: strings.Fields(columns)}).Validate("csv"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", columns, err)
		}
	}
	if (Layout{Excel: true}).Validate("json") == nil || (Layout{Columns: []string{"url"}}).Validate("json") == nil {
		t.Error("JSON took a layout")
	}
}

func TestCSVForExcel(t *testing.T) {
	layout := Layout{Columns: []string{"title", "url"}, Excel: true}
	same(t, writeLayout(t, layout, "csv", &crawl.Record{Title: "@é", URL: "u"}), "\uFEFFtitle,url\r\n'@é,u\r\n")
	rows, err := csv.NewReader(strings.NewReader(writeLayout(t, layout, "csv", &crawl.Record{Title: strings.Repeat("😀", 20000)}))).ReadAll()
	check(t, err)
	if cell := rows[1][0]; len(utf16.Encode([]rune(cell))) != 32767 || !strings.HasSuffix(cell, "😀…") {
		t.Errorf("the cell has %d bytes", len(cell))
	}
}

func TestRecordsAsMarkdown(t *testing.T) {
	same(t, writeRecords(t, "markdown", &crawl.Record{URL: "a", Markdown: "# A\n\n\tb"}, &crawl.Record{URL: "b", Error: "lost"}),
		"---\nurl: \"a\"\n---\n\n# A\n\n\tb\n\n---\nurl: \"b\"\nerror: \"lost\"\n---\n")
	checkHarmless(t, "markdown", writeRecords(t, "markdown", &crawl.Record{Title: hostile, Markdown: strings.ReplaceAll(hostile, "\t", "")}))
}

func openFolder(t *testing.T, folder string) RecordWriter {
	store, err := filestore.Open(t.Context(), folder)
	check(t, err)
	t.Cleanup(func() { check(t, store.Close()) })
	return NewMarkdownFolder(t.Context(), store, false)
}

func TestMarkdownFolder(t *testing.T) {
	folder, title := filepath.Join(t.TempDir(), "out"), `a](b) "c": #d`
	for range 2 {
		w := openFolder(t, folder)
		check(t, w.Write(&crawl.Record{URL: "https://e.test/a/b", Title: title, Markdown: "Text", Data: map[string]any{"n": "1"}}))
		check(t, w.Write(&crawl.Record{URL: "https://e.test/lost", Error: "404"}))
		check(t, w.Close())
	}
	index, err := os.ReadFile(filepath.Join(folder, "llms.txt"))
	check(t, err)
	same(t, string(index), "# e.test\n\n## Pages\n\n- [a\\](b) \"c\": #d](e.test/a/b.md)\n")
	page, err := os.ReadFile(filepath.Join(folder, "e.test/a/b.md"))
	check(t, err)
	var front struct {
		Title string
		Data  map[string]string
	}
	parts := strings.Split(string(page), "---\n")
	check(t, yaml.Unmarshal([]byte(parts[1]), &front))
	same(t, front.Title+front.Data["n"]+parts[2], title+"1\nText\n")
}

func TestAPageHasOneFileWhicheverLinksLeadToIt(t *testing.T) {
	page := func(path, final, text string, change crawl.Change) *crawl.Record {
		return &crawl.Record{URL: "https://e.test" + path, FinalURL: "https://e.test" + final, Markdown: text, Change: change}
	}
	nights := []struct {
		records []*crawl.Record
		want    string
	}{
		{[]*crawl.Record{
			page("/a#intro", "/a#intro", "A", ""), page("/g?utm_source=x", "/g?utm_source=x", "G", ""), page("/t", "/t/", "T", ""), page("/t/", "/t/", "T", ""),
			page("/old", "/old", "N", ""), page("/y", "/z", "Z", ""), page("/x", "/z", "Z", ""), page("/1", "/app", "1", ""), page("/2", "/app", "2", ""),
		}, "1.md 2.md a.md g.md old.md t/index.md x.md"},
		{[]*crawl.Record{
			page("/a#setup", "/a#setup", "A2", crawl.ChangeChanged), page("/g", "/g", "", crawl.ChangeGone),
			page("/old", "/new", "N", crawl.ChangeSame), page("/new", "/new", "N", crawl.ChangeNew),
		}, "1.md 2.md a.md new.md t/index.md x.md"},
	}
	for seed := range uint64(8) {
		folder := t.TempDir()
		for _, night := range nights {
			w := openFolder(t, folder)
			for _, i := range rand.New(rand.NewPCG(seed, 1)).Perm(len(night.records)) {
				check(t, w.Write(night.records[i]))
			}
			check(t, w.Close())
			var files, listed []string
			check(t, fs.WalkDir(os.DirFS(filepath.Join(folder, "e.test")), ".", func(name string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					files = append(files, name)
				}
				return err
			}))
			index, err := os.ReadFile(filepath.Join(folder, "llms.txt"))
			check(t, err)
			for _, match := range regexp.MustCompile(`\(e.test/(.*)\)`).FindAllStringSubmatch(string(index), -1) {
				listed = append(listed, match[1])
			}
			slices.Sort(listed)
			same(t, strings.Join(files, " "), night.want)
			same(t, strings.Join(listed, " "), night.want)
		}
	}
}

func TestMarkdownFolderFollowsNoLinkOut(t *testing.T) {
	folder, outside := t.TempDir(), t.TempDir()
	check(t, os.Symlink(outside, filepath.Join(folder, "e.test")))
	w := openFolder(t, folder)
	defer w.Close()
	if w.Write(&crawl.Record{URL: "https://e.test/a", Markdown: "Text"}) == nil {
		t.Error("wrote through a link that leaves the folder")
	}
}
