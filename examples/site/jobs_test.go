package main

import (
	"encoding/csv"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/bench/workspace"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(path ...string) string { return string(must(os.ReadFile(filepath.Join(path...)))) }

func TestExampleJobsInChromium(t *testing.T) {
	command := must(must(workspace.Find(t.Context())).BuildCommand(t.Context(), t.TempDir()))
	server := httptest.NewServer(newSite())
	defer server.Close()
	// run gives the job as it is written, but for the port, and returns the folder that it ran in.
	run := func(t *testing.T, name string) string {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, name), []byte(strings.ReplaceAll(read("..", name), "http://"+address, server.URL)), 0o600); err != nil {
			t.Fatal(err)
		}
		crawl := exec.CommandContext(t.Context(), command, "crawl", "--strict", "--config", name)
		crawl.Dir, crawl.Env = dir, append(os.Environ(), "SHOP_PASSWORD="+password)
		if out, err := crawl.CombinedOutput(); err != nil || strings.Contains(strings.ToLower(string(out)), "warning") {
			t.Fatalf("%v\n%s", err, out)
		}
		return dir
	}

	t.Run("docs", func(t *testing.T) {
		folder := filepath.Join(run(t, "docs.yaml"), "docs-markdown")
		bodies := map[string]string{}
		for line := range strings.Lines(read(folder, "llms.txt")) {
			if title, name, isEntry := strings.Cut(strings.TrimSpace(line), "]("); isEntry {
				_, bodies[strings.TrimPrefix(title, "- [")], _ = strings.Cut(read(folder, strings.TrimSuffix(name, ")")), "---\n\n")
			}
		}
		want := "# Install\n\nKettle is one program, and needs nothing else.\n\n```sh\nkettle fill --litres 1\n```\n"
		if len(bodies) != 3 || bodies["Install"] != want || !strings.Contains(bodies["Overview"], "("+server.URL+"/docs/install)") {
			t.Errorf("the pages are %q", bodies)
		}
	})

	t.Run("shop", func(t *testing.T) {
		dir := run(t, "shop.yaml")
		rows := must(csv.NewReader(strings.NewReader(strings.ReplaceAll(read(dir, "shop.csv"), server.URL, ""))).ReadAll())
		byURL := map[string][]string{}
		for _, row := range rows {
			byURL[row[0]] = row[1:]
		}
		for url, want := range map[string][]string{
			"\uFEFFurl": {"name", "price", "sku", "stock", "manual", "file.path"},
			"/shop/0":   {"Copper kettle", "1299", "K-0", "2", "/shop/0/manual.pdf", ""},
			"/shop/1":   {"Teekanne Größe 2", "24.9", "K-1", "31", "/shop/1/manual.pdf", ""},
		} {
			if !slices.Equal(byURL[url], want) {
				t.Errorf("%s has %q, want %q", url, byURL[url], want)
			}
		}
		if len(rows) != 8 || !strings.HasSuffix(read(dir, "shop-files", byURL["/shop/2/manual.pdf"][5]), "Tea strainer") {
			t.Errorf("the rows are %q", rows)
		}
	})
}
