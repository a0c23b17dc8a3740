//go:build unix

package cluster

import (
	"net"
	"net/http"
	"syscall"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/internal/testpg"
)

func TestAnIdleWorkersHealthFollowsItsDatabase(t *testing.T) {
	own, err := testpg.Start()
	must(t, err)
	t.Cleanup(func() { _ = own.Close() })
	url, err := own.Create()
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	worker := start(t, "worker", "--checkpoint", url, "--stay", "--metrics-addr", listener.Addr().String())
	await := func(what string, holds func() bool) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("gave up waiting for " + what)
			}
		}
	}
	answers := func(status int) func() bool {
		return func() bool {
			response, err := http.Get("http://" + listener.Addr().String() + "/healthz")
			return err == nil && response.Body.Close() == nil && response.StatusCode == status
		}
	}
	await("the worker's first look for crawls", func() bool {
		var looked bool
		const query = "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid() AND backend_start < now() - interval '1 second')"
		return testpg.Query(url, query, &looked) == nil && looked
	})
	must(t, own.Down())
	await("503", answers(http.StatusServiceUnavailable))
	must(t, own.Up())
	await("200", answers(http.StatusOK))
	must(t, worker.Process.Signal(syscall.SIGTERM))
	_ = worker.Wait() // it was interrupted
}
