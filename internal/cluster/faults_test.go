//go:build unix

package cluster

import (
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/internal/testpg"
	"github.com/yoink-browser/yoink/internal/testsite"
)

func TestEachPageOnceDespiteFaults(t *testing.T) {
	for name, bouncer := range map[string][]string{"directly": nil, "through PgBouncer": {}, "through PgBouncer in transaction mode": {"pool_mode = transaction"}} {
		t.Run(name, func(t *testing.T) {
			// Most of the time goes in waiting for leases, and each restarts a server of its own.
			t.Parallel()
			server, err := testpg.Start()
			must(t, err)
			t.Cleanup(func() { _ = server.Close() })
			direct := server.Database(t)
			url := direct
			if bouncer != nil {
				url = server.Bouncer(t, direct, bouncer...)
			}
			eachPageOnce(t, server, direct, url)
		})
	}
}

func eachPageOnce(t *testing.T, server *testpg.Server, direct, url string) {
	const pages, secret = 1000, "header-secret"
	site := testsite.New(t, testsite.Pages{"*": testsite.By(func(r *http.Request) any {
		var n int
		_, _ = fmt.Sscanf(r.URL.Path, "/%d", &n)
		return testsite.After(40*time.Millisecond, testsite.Links(fmt.Sprint("/", (2*n+1)%pages), fmt.Sprint("/", (2*n+2)%pages)))
	})})
	join := func(args ...string) *exec.Cmd {
		return start(t, append(args, "--checkpoint", url, "-c", "4", "--header", "X-Token: "+secret)...)
	}
	await := func(condition string) {
		for met, deadline := false, time.Now().Add(time.Minute); !met; time.Sleep(20 * time.Millisecond) {
			if err := testpg.Query(direct, "SELECT "+condition+" FROM yoink.crawl", &met); time.Now().After(deadline) {
				t.Fatal("never met:", condition, err)
			}
		}
	}

	args := []string{"crawl", site.URL + "/0", "--render", "never", "-f", "urls", "-n", "0"}
	killed, frozen, steady, crawl := join("worker"), join("worker"), join("worker"), join(args...)
	await("done > 100 AND (SELECT count(*) FROM yoink.workers) = 4")
	must(t, killed.Process.Kill())
	_ = killed.Wait()
	must(t, frozen.Process.Signal(syscall.SIGSTOP))
	must(t, server.Down())
	must(t, server.Up())
	urls := finish(t, crawl)
	must(t, frozen.Process.Signal(syscall.SIGCONT))
	finish(t, frozen)
	finish(t, steady)

	if distinct := len(slices.Compact(slices.Clone(urls))); len(urls) != pages || distinct != pages {
		t.Errorf("got %d records of %d pages, want %d", len(urls), distinct, pages)
	}
	if !slices.Equal(finish(t, join(append(args, "--resume")...)), urls) {
		t.Error("a resume gave other pages")
	}
	if !slices.Equal(finish(t, start(t, "export", url, "-f", "urls")), urls) {
		t.Error("export gave other pages")
	}
	must(t, exec.Command(binary, "stats", url).Run())
	dump, err := server.Dump(direct)
	must(t, err)
	if strings.Contains(dump, secret) || !strings.Contains(dump, site.URL) {
		t.Error("the database should hold the URLs, and not the header's value")
	}
}
