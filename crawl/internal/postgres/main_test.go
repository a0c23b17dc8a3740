package postgres

import (
	"log"
	"testing"

	"go.uber.org/goleak"

	"github.com/yoink-browser/yoink/crawl/internal/queuetest"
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

func open(t testing.TB, url string, opts Options) *queuetest.Driver {
	t.Helper()
	q, err := Open(t.Context(), url, opts)
	return queuetest.Drive(t, q, err)
}

func TestConformance(t *testing.T) {
	queuetest.Run(t, func(t *testing.T) queuetest.Opener {
		url := server.Database(t)
		return func() *queuetest.Driver { return open(t, url, Options{}) }
	})
}
