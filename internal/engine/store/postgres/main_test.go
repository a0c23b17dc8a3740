package postgres

import (
	"crypto/rand"
	"log"
	"testing"

	"go.uber.org/goleak"

	"github.com/yoink-browser/yoink/internal/engine/store/storetest"
	"github.com/yoink-browser/yoink/internal/testpg"
)

var server *testpg.Server

type withServer struct{ *testing.M }

func (m withServer) Run() int {
	var err error
	if server, err = testpg.Start(); err != nil {
		log.Print(err)
		return 1
	}
	defer func() { _ = server.Close() }()
	return m.M.Run()
}

func TestMain(m *testing.M) { goleak.VerifyTestMain(withServer{m}) }

func open(t testing.TB, url string, opts Options) *storetest.Driver {
	t.Helper()
	q, err := Open(t.Context(), url, opts)
	return storetest.Drive(t, q, err)
}

func TestConformance(t *testing.T) {
	t.Parallel()
	storetest.Run(t, true, func(t *testing.T) storetest.Opener {
		url := server.Database(t)
		return func() *storetest.Driver { return open(t, url, Options{}) }
	})
}

// In this mode each transaction may get another session.
func TestConformanceThroughPgBouncer(t *testing.T) {
	t.Parallel()
	url := server.Bouncer(t, server.Database(t), "pool_mode = transaction")
	storetest.Run(t, true, func(t *testing.T) storetest.Opener {
		// The crawls also share one database.
		name := rand.Text()
		return func() *storetest.Driver { return open(t, url, Options{Name: name}) }
	})
}
