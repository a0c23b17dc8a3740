//go:build unix

// Package cluster tests the command as several processes on one PostgreSQL.
package cluster

import (
	"bytes"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/internal/testpg"
	"github.com/yoink-browser/yoink/internal/testsite"
)

func TestEachPageOnceDespiteFaults(t *testing.T) {
	const pages, secret = 1000, "header-secret"
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	binary := filepath.Join(t.TempDir(), "yoink-browser")
	must(exec.Command("go", "build", "-o", binary, "../../cmd/yoink-browser").Run())
	server, err := testpg.Start()
	must(err)
	defer func() { must(server.Close()) }()
	url := server.Database(t)
	site := testsite.New(t, testsite.Pages{"*": testsite.By(func(r *http.Request) any {
		var n int
		_, _ = fmt.Sscanf(r.URL.Path, "/%d", &n)
		return testsite.After(40*time.Millisecond, testsite.Links(fmt.Sprint("/", (2*n+1)%pages), fmt.Sprint("/", (2*n+2)%pages)))
	})})
	start := func(args ...string) *exec.Cmd {
		command := exec.CommandContext(t.Context(), binary, append(args, "--checkpoint", url, "-c", "4", "--header", "X-Token: "+secret)...)
		command.Stdout, command.Stderr = new(bytes.Buffer), new(bytes.Buffer)
		must(command.Start())
		return command
	}
	finish := func(command *exec.Cmd) []string {
		if err := command.Wait(); err != nil {
			t.Fatal(err, command.Stderr)
		}
		return slices.Sorted(strings.FieldsSeq(fmt.Sprint(command.Stdout)))
	}
	await := func(condition string) {
		for met, deadline := false, time.Now().Add(time.Minute); !met; time.Sleep(20 * time.Millisecond) {
			if err := testpg.Query(url, "SELECT "+condition+" FROM yoink.crawl", &met); time.Now().After(deadline) {
				t.Fatal("never met:", condition, err)
			}
		}
	}

	args := []string{"crawl", site.URL + "/0", "--render", "never", "-f", "urls", "-n", "0"}
	killed, frozen, steady, crawl := start("worker"), start("worker"), start("worker"), start(args...)
	await("done > 100 AND (SELECT count(*) FROM yoink.workers) = 4")
	must(killed.Process.Kill())
	_ = killed.Wait()
	must(frozen.Process.Signal(syscall.SIGSTOP))
	must(server.Down())
	must(server.Up())
	urls := finish(crawl)
	must(frozen.Process.Signal(syscall.SIGCONT))
	finish(frozen)
	finish(steady)

	if distinct := len(slices.Compact(slices.Clone(urls))); len(urls) != pages || distinct != pages {
		t.Errorf("got %d records of %d pages, want %d", len(urls), distinct, pages)
	}
	if !slices.Equal(finish(start(append(args, "--resume")...)), urls) {
		t.Error("a resume gave other pages")
	}
	exported, err := exec.Command(binary, "export", url, "-f", "urls").Output()
	must(err)
	if !slices.Equal(slices.Sorted(strings.FieldsSeq(string(exported))), urls) {
		t.Error("export gave other pages")
	}
	must(exec.Command(binary, "stats", url).Run())
	dump, err := server.Dump(url)
	must(err)
	if strings.Contains(dump, secret) || !strings.Contains(dump, site.URL) {
		t.Error("the database should hold the URLs, and not the header's value")
	}
}
