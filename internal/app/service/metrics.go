package service

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/yoink-browser/yoink/crawl"
)

func (s *Service) registerMetrics() {
	s.Metrics.Watch(sharedBrowser{s})
	gauge := func(name, help string, value func() int) {
		s.Metrics.Registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) }))
	}
	gauge("yoink_scrapes_running", "Single pages that are being loaded.", func() int { return len(s.pages.working) })
	gauge("yoink_scrapes_waiting", "Single pages that wait for their turn.", func() int { return max(0, len(s.pages.admitted)-len(s.pages.working)) })
}

func (s *Service) watch(crawler *crawl.Crawler) (stop func()) {
	return s.Metrics.Watch(sharingCrawler{crawler})
}

// All crawls share one browser, so a sharedBrowser counts its restarts and a sharingCrawler does not.
type (
	sharedBrowser  struct{ service *Service }
	sharingCrawler struct{ *crawl.Crawler }
)

func (sharedBrowser) Counts(context.Context) (crawl.Counts, error) { return crawl.Counts{}, nil }
func (sharedBrowser) Waiting() []string                            { return nil }
func (b sharedBrowser) BrowserRestarts() int                       { return b.service.chrome().Processes().Restarts() }
func (sharingCrawler) BrowserRestarts() int                        { return 0 }
