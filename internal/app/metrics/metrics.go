// Package metrics counts a process's crawling, and serves that to Prometheus.
//
// Set Observe as a crawl's Options.Observe, call Watch with its Crawler, and mount the Handler or call Serve.
// One Metrics can follow any number of crawls, at once or in turn. Every label has a fixed set of values.
package metrics

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/yoink-browser/yoink/crawl"
)

// A Crawler is what Metrics reads of a running crawl.
type Crawler interface {
	Counts(context.Context) (crawl.Counts, error)
	Waiting() []string
	BrowserRestarts() int
}

// Metrics is safe for concurrent use.
type Metrics struct {
	// Registry takes further collectors.
	Registry *prometheus.Registry

	pages    *prometheus.CounterVec
	pageTime *prometheus.HistogramVec
	retries  prometheus.Counter

	mu      sync.Mutex
	watched map[Crawler]bool
	// pastRestarts are those of the crawls that have ended.
	pastRestarts int
}

// unrendered labels a page that failed before it could be read.
const unrendered = "none"

// New returns metrics that are all at zero.
func New() *Metrics {
	m := &Metrics{Registry: prometheus.NewRegistry(), watched: map[Crawler]bool{}}
	factory := promauto.With(m.Registry)
	m.pages = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "yoink_pages_total", Help: "Records that this process has stored, by result and by the way the page was rendered.",
	}, []string{"result", "rendered"})
	m.pageTime = factory.NewHistogramVec(prometheus.HistogramOpts{
		Name: "yoink_page_duration_seconds", Help: "Time to load and read a page.",
		Buckets: []float64{.01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60},
	}, []string{"rendered"})
	m.retries = factory.NewCounter(prometheus.CounterOpts{Name: "yoink_retries_total", Help: "Failed attempts after which the page was queued again."})
	// A series that starts at zero shows its first increase.
	for _, rendered := range []string{"http", "in-app", "load", unrendered} {
		for _, result := range []string{"ok", "incomplete", "failed"} {
			m.pages.WithLabelValues(result, rendered)
		}
	}
	m.Registry.MustRegister(stateCollector{m}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Observe counts an attempt.
func (m *Metrics) Observe(attempt crawl.Attempt) {
	record, result := attempt.Record, "ok"
	switch {
	case record == nil:
		m.retries.Inc()
		return
	case record.Error != "":
		result = "failed"
	case record.Incomplete:
		result = "incomplete"
	}
	rendered := cmp.Or(record.Rendered, unrendered)
	m.pages.WithLabelValues(result, rendered).Inc()
	m.pageTime.WithLabelValues(rendered).Observe(attempt.Duration.Seconds())
}

// Watch adds a crawl's queue, hosts and browser to the metrics, until stop is called. Call that before the crawl is closed.
func (m *Metrics) Watch(crawler Crawler) (stop func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.watched[crawler] = true
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.watched, crawler)
		m.pastRestarts += crawler.BrowserRestarts()
	}
}

// queueTimeout is how long a scrape waits for the queues.
const queueTimeout = 2 * time.Second

// A state is the sum of the watched crawls, at one moment.
type state struct {
	queued, paused, restarts int
	// queueErr is set if queued is not known.
	queueErr error
}

func (m *Metrics) state(ctx context.Context) state {
	m.mu.Lock()
	s := state{restarts: m.pastRestarts}
	var crawlers []Crawler
	for crawler := range m.watched {
		crawlers = append(crawlers, crawler)
		s.restarts += crawler.BrowserRestarts()
	}
	m.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, queueTimeout)
	defer cancel()
	for _, crawler := range crawlers {
		counts, err := crawler.Counts(ctx)
		// A crawl that has ended meanwhile may have closed its queue.
		if !m.isWatched(crawler) {
			continue
		}
		s.queued, s.paused, s.queueErr = s.queued+counts.Queued, s.paused+len(crawler.Waiting()), cmp.Or(s.queueErr, err)
	}
	return s
}

func (m *Metrics) isWatched(crawler Crawler) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.watched[crawler]
}

var (
	queuedDesc   = prometheus.NewDesc("yoink_queued_pages", "Pages that have no record yet, in the whole crawl.", nil, nil)
	pausedDesc   = prometheus.NewDesc("yoink_paused_hosts", "Hosts that are down or have asked for a pause.", nil, nil)
	restartsDesc = prometheus.NewDesc("yoink_browser_restarts_total", "Browsers that have replaced one that died, froze or had done its share.", nil, nil)
)

// A stateCollector reads the crawls when it is scraped.
type stateCollector struct{ *Metrics }

func (stateCollector) Describe(descs chan<- *prometheus.Desc) {
	descs <- queuedDesc
	descs <- pausedDesc
	descs <- restartsDesc
}

func (c stateCollector) Collect(metrics chan<- prometheus.Metric) {
	s := c.state(context.Background())
	// A gap in the graph is truer than an empty queue.
	if s.queueErr == nil {
		metrics <- prometheus.MustNewConstMetric(queuedDesc, prometheus.GaugeValue, float64(s.queued))
	}
	metrics <- prometheus.MustNewConstMetric(pausedDesc, prometheus.GaugeValue, float64(s.paused))
	metrics <- prometheus.MustNewConstMetric(restartsDesc, prometheus.CounterValue, float64(s.restarts))
}
