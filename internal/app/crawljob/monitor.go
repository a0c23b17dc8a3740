package crawljob

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/metrics"
	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/internal/engine/store/postgres"
)

// A monitor serves the metrics of --metrics-addr. Without the flag it is nil, and does nothing.
type monitor struct {
	metrics *metrics.Metrics
	server  *http.Server
}

// startMonitor also has the crawls that are made from opts report to it.
func startMonitor(address string, opts *crawl.Options, log *slog.Logger) (*monitor, error) {
	if address == "" {
		return nil, nil
	}
	m := metrics.New()
	server, err := m.Serve(address)
	if err != nil {
		return nil, usage.Errorf("--metrics-addr %s: %w. Write a free HOST:PORT, such as 127.0.0.1:9090, or :9090 for every interface", address, err)
	}
	log.Info(fmt.Sprintf("serving metrics at http://%s/metrics", server.Addr))
	opts.Observe = m.Observe
	return &monitor{m, server}, nil
}

func (m *monitor) watch(crawler metrics.Crawler) (stop func()) {
	if m == nil {
		return func() {}
	}
	return m.metrics.Watch(crawler)
}

func (m *monitor) close() {
	if m != nil {
		_ = m.server.Close() // nothing is lost with it
	}
}

// A watchedDatabase is a crawl with no pages, so that a worker's health covers its database between crawls too.
type watchedDatabase struct{ database *postgres.Queue }

func (d watchedDatabase) Counts(ctx context.Context) (crawl.Counts, error) {
	_, err := d.database.Crawls(ctx)
	return crawl.Counts{}, err
}
func (watchedDatabase) Waiting() []string    { return nil }
func (watchedDatabase) BrowserRestarts() int { return 0 }
