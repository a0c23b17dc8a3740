package output

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
)

const duckDBFolder = "testdata/duckdb"

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Stderr = duckDBFolder, &complaints
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &complaints)
	}
	return strings.TrimSpace(string(out))
}

// duckDB writes records as Parquet, and returns a way to query them in another implementation. FILE stands for the path.
func duckDB(t *testing.T, records ...*crawl.Record) func(sql string) string {
	return queryParquet(t, writeRecords(t, "parquet", records...))
}

func queryParquet(t *testing.T, content string) func(sql string) string {
	if _, err := os.Stat(filepath.Join(duckDBFolder, "node_modules", ".package-lock.json")); err != nil {
		run(t, "npm", "ci", "--no-audit", "--no-fund")
	}
	path := filepath.Join(t.TempDir(), "pages.parquet")
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return func(sql string) string {
		return run(t, "node", "query.js", strings.ReplaceAll(sql, "FILE", "'"+path+"'"))
	}
}

func TestDuckDBReadsParquet(t *testing.T) {
	query := duckDB(t, full, bare, &crawl.Record{URL: "bad\xff"})
	same(t, query(`SELECT string_agg(column_type, '; ') AS types FROM (DESCRIBE FROM FILE)`),
		`[{"types":"VARCHAR; VARCHAR; INTEGER; VARCHAR; VARCHAR; VARCHAR[]; MAP(VARCHAR, VARCHAR); INTEGER; TIMESTAMP WITH TIME ZONE; `+
			`VARCHAR; JSON; VARCHAR; VARCHAR; VARCHAR; JSON; VARCHAR; BOOLEAN; STRUCT(url VARCHAR, reason VARCHAR)[]; VARCHAR; `+
			`STRUCT(path VARCHAR, size BIGINT, sha256 VARCHAR, \"type\" VARCHAR); VARCHAR; BOOLEAN; VARCHAR; VARCHAR; VARCHAR; VARCHAR; VARCHAR; VARCHAR; VARCHAR; JSON; VARCHAR[]; VARCHAR[]; `+
			`STRUCT(\"name\" VARCHAR, price DOUBLE, regular_price DOUBLE, currency VARCHAR, sku VARCHAR, gtin VARCHAR, brand VARCHAR, `+
			`availability VARCHAR, images VARCHAR[])"}]`)
	same(t, query(`SELECT * REPLACE (epoch_us(crawled_at) AS crawled_at) FROM FILE LIMIT 2`),
		`[{"url":"https://e.test/a?b&c","final_url":"https://e.test/b","status_code":404,"title":"=Café","text":"one <two>",`+
			`"links":["https://e.test/1","https://e.test/2"],"metadata":[{"key":"author","value":"Ann"}],"depth":2,`+
			`"crawled_at":"1741064767123456","label":"product","user_data":"{\"id\":9007199254740993}","source":"https://e.test/",`+
			`"rendered":"load","error":"not found","data":"{\"n\":9007199254740993}","html":"<p>","incomplete":true,`+
			`"dropped":[{"url":"mailto:a","reason":"scheme"}],"markdown":null,"file":null,`+
			`"canonical":null,"noindex":false,"etag":null,"last_modified":null,"read_with":null,"content_hash":null,"change":null,`+
			`"duplicate_of":null,"diff":null,"last_good":null,"rows":[],"columns":[],"product":null},`+
			`{"url":"https://e.test/","final_url":"","status_code":0,"title":"","text":"","links":[],"metadata":[],"depth":0,`+
			`"crawled_at":"1741064767123456","label":"","user_data":null,"source":"","rendered":"","error":null,"data":null,`+
			`"html":null,"incomplete":false,"dropped":[],"markdown":null,"file":null,`+
			`"canonical":null,"noindex":false,"etag":null,"last_modified":null,"read_with":null,"content_hash":null,"change":null,`+
			`"duplicate_of":null,"diff":null,"last_good":null,"rows":[],"columns":[],"product":null}]`)
	same(t, query(`SELECT url FROM FILE OFFSET 2`), "[{\"url\":\"bad\uFFFD\"}]")
}

func TestEmptyParquetIsAValidFile(t *testing.T) {
	same(t, duckDB(t)(`SELECT count(url) AS n FROM FILE`), `[{"n":"0"}]`)
}

func TestParquetEndsRowGroupsBySizeAndByCount(t *testing.T) {
	large := &crawl.Record{URL: "https://e.test/", HTML: strings.Repeat("x", rowGroupBytes/4)}
	query := duckDB(t, append(slices.Repeat([]*crawl.Record{large}, 4), slices.Repeat([]*crawl.Record{bare}, rowGroupRows+1)...)...)
	same(t, query(`SELECT list(row_group_num_rows::INT ORDER BY row_group_id) AS sizes FROM parquet_metadata(FILE) WHERE column_id = 0`),
		`[{"sizes":[4,50000,1]}]`)
}

func TestAProductsPriceIsANumberOrNull(t *testing.T) {
	query := duckDB(t, &crawl.Record{Product: &crawl.Product{Price: 59.5}})
	same(t, query(`SELECT product.price AS price, product.regular_price AS regular FROM FILE`), `[{"price":59.5,"regular":null}]`)
}
