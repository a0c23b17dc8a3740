package filename

import (
	"math/rand/v2"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestNames(t *testing.T) {
	for got, want := range map[string]string{
		ForPage("https://e.test/guide/set-up"):      "e.test/guide/set-up.md",
		ForPage("https://e.test/guide/"):            "e.test/guide/index.md",
		ForPage("http://ann:pw@e.test:81/A?b"):      "e.test-81/a~#.md",
		ForPage("https://e.test/#/docs/a"):          "e.test/docs/a~#.md",
		ForFile("https://e.test/a/manual.pdf", ""):  "e.test/a/manual.pdf",
		ForFile("https://e.test/get?id=1", ".zip"):  "e.test/get~#.zip",
		ForFile("https://e.test/get.php", ".pdf"):   "e.test/get-php~#.pdf",
		ForFile("https://e.test/23.12v2", ".pdf"):   "e.test/23-12v2~#.pdf",
		ForFile("https://e.test/a.tar.gz", ".gzip"): "e.test/a.tar.gz",
		ForFile("https://e.test/nul", "/../x"):      "e.test/_nul~#.bin",
	} {
		if regexp.MustCompile(`[0-9a-f]{16}`).ReplaceAllString(got, "#") != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestNamesAreSafeAndDistinct(t *testing.T) {
	pieces := append(strings.Fields(`/ / / a A index .md .pdf .tar .php .. . %2e%2e %2f \ ?q # con _con : * é É - ~ llms.txt`), " ", strings.Repeat("é", 200))
	unsafe := regexp.MustCompile(`[\\:*?"<>| ]|\.(/|$)|(^|/)(con)?[./]|^llms\.txt/`)
	random, owners := rand.New(rand.NewPCG(3, 4)), map[string]string{}
	claim := func(name, owner string) {
		name = strings.ToUpper(name)
		if other, taken := owners[name]; taken && other != owner {
			t.Fatalf("%s is the name of %s and of %s", name, owner, other)
		}
		owners[name] = owner
	}
	for range 10000 {
		url := []string{"https://e.test/", "http://e.test/", "https://", "file:///"}[random.IntN(4)]
		for range random.IntN(7) {
			url += pieces[random.IntN(len(pieces))]
		}
		for kind, name := range map[string]string{"page ": ForPage(url), "file ": ForFile(url, ".pdf")} {
			if !filepath.IsLocal(name) || unsafe.MatchString(name) || len(name) > 220 {
				t.Fatalf("%q is named %q", url, name)
			}
			claim(name, kind+url)
			for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
				claim(folder, "a folder")
			}
		}
	}
}
