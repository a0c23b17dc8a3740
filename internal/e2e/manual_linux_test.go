package e2e

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/internal/testpg"
	"github.com/yoink-browser/yoink/internal/tests3"
	"github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/internal/web/folder"
)

// exampleSite stands for the reader's site in the manual.
const exampleSite = "https://example.com"

var (
	databaseURL = regexp.MustCompile(`postgres://\S+`)
	// anySite also matches the manual's other made-up sites, so that no command leaves loopback.
	anySite = regexp.MustCompile(`https://[\w.-]*example(\.com)?`)
	// contained keeps a command from listening on every address, from waiting for ever, and from asking the site that the demo links to.
	contained = strings.NewReplacer("--metrics-addr :9090", "--metrics-addr 127.0.0.1:0", "--stay", "--stay --max-time 1s",
		"yoink-browser check http", "yoink-browser check --no-external http")
)

func serveDemo(t *testing.T) string {
	t.Helper()
	files, err := folder.Serve(checkout.Path("testdata/demo"), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = files.Close() })
	server := httptest.NewServer(files)
	t.Cleanup(server.Close)
	return server.URL
}

// blocks returns the text of a page's code blocks in one language.
func blocks(t *testing.T, page, language string) string {
	t.Helper()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	var found strings.Builder
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		found.WriteString(block[1])
	}
	return found.String()
}

func shell(t *testing.T, dir, line string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-c", line)
	command.Dir, command.Stdin = dir, strings.NewReader("\n") // Enter, for login
	command.Env = append(os.Environ(), "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Errorf("%s: %v\n%s", line, err, printed)
	}
	return string(printed)
}

// Docker's commands need an engine, and are covered by docker/validate.sh and docker/smoke.sh.
func TestEveryCommandInTheManual(t *testing.T) {
	site := serveDemo(t)
	tests3.New(t) // without its variables, an S3 client would look for a cloud's credentials
	database, err := testpg.Start()
	if err != nil {
		t.Fatal(err)
	}
	defer database.Close()
	pages, _ := filepath.Glob(checkout.Path("docs/*.md")) // the pattern is valid
	ran := 0
	for _, page := range append(pages, checkout.Path("README.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			dir, url := t.TempDir(), database.Database(t)
			writeFile(t, filepath.Join(dir, "job.yaml"), blocks(t, page, "yaml"))
			writeFile(t, filepath.Join(dir, "pages.jsonl"),
				`{"url": "https://example.com/", "final_url": "https://example.com/", "status_code": 200, "title": "Example", "depth": 0}`)
			writeFile(t, filepath.Join(dir, "products.txt"), site+"/books/1\n")
			writeFile(t, filepath.Join(dir, "report.pdf"), testsite.NewPDF("BT /F 12 Tf 72 600 Td (Tea) Tj ET"))
			shell(t, dir, "ln -s '"+checkout.Path("testdata")+"' testdata && ln -s testdata/demo dist")
			var api, printed string
			for line := range strings.Lines(strings.ReplaceAll(blocks(t, page, "sh"), "\\\n", " ")) {
				line = databaseURL.ReplaceAllLiteralString(contained.Replace(anySite.ReplaceAllLiteralString(line, site)), "'"+url+"'")
				switch {
				case strings.HasPrefix(line, "yoink-browser login"):
					shell(t, dir, "xvfb-run -a "+line)
				case strings.HasPrefix(line, "yoink-browser serve"):
					api = startService(t, manualsService(dir, line))
				case strings.HasPrefix(line, "curl"):
					printed += callService(t, api, dir, line)
				case strings.HasPrefix(line, "yoink-browser"):
					printed += shell(t, dir, line)
				case strings.HasPrefix(line, "make demo"):
					shell(t, checkout.Path("."), line)
				case strings.HasPrefix(line, "make"):
					// These would run this test again, or take an hour.
					shell(t, checkout.Path("."), strings.Replace(line, "make", "make --dry-run", 1))
				default:
					continue
				}
				ran++
			}
			switch filepath.Base(page) {
			case "recipes.md":
				checkShownOutput(t, page, strings.ReplaceAll(printed+runProgram(t, page, site), site, exampleSite))
			case "service.md":
				runClientExample(t, page, api, site)
			}
		})
	}
	if ran < 15 {
		t.Errorf("only %d commands were found", ran)
	}
}

// runProgram runs a page's Go program in a new module.
func runProgram(t *testing.T, page, site string) string {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "main.go"), strings.ReplaceAll(blocks(t, page, "go"), exampleSite, site))
	return shell(t, dir, "go mod init newcomer && go work init . '"+checkout.Path(".")+"' && go run .")
}

func TestTheReadmesProgramRunsInANewModule(t *testing.T) {
	printed := runProgram(t, checkout.Path("README.md"), serveDemo(t))
	if !strings.Contains(printed, "/books/1 The Salt Orchard") {
		t.Errorf("it printed:\n%s", printed)
	}
}
