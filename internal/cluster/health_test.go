//go:build unix

package cluster

import (
	"net/http"
	"syscall"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/internal/testpg"
	"github.com/yoink-browser/yoink/internal/testsite"
)

func TestAnIdleWorkersHealthFollowsItsDatabase(t *testing.T) {
	t.Parallel()
	own, err := testpg.Start()
	must(t, err)
	t.Cleanup(func() { _ = own.Close() })
	url, err := own.Create()
	must(t, err)
	address := "127.0.0.1:" + testsite.FreePort(t)
	worker := start(t, "worker", "--checkpoint", url, "--stay", "--metrics-addr", address)
	answers := func(status int) func() bool {
		return func() bool {
			response, err := http.Get("http://" + address + "/healthz")
			return err == nil && response.Body.Close() == nil && response.StatusCode == status
		}
	}
	testsite.Await(t, time.Minute, "the worker's first look for crawls", func() bool {
		var looked bool
		const query = "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid() AND backend_start < now() - interval '1 second')"
		return testpg.Query(url, query, &looked) == nil && looked
	})
	must(t, own.Down())
	testsite.Await(t, time.Minute, "503", answers(http.StatusServiceUnavailable))
	must(t, own.Up())
	testsite.Await(t, time.Minute, "200", answers(http.StatusOK))
	must(t, worker.Process.Signal(syscall.SIGTERM))
	_ = worker.Wait() // it was interrupted
}
