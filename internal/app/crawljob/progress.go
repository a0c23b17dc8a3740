package crawljob

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/console"
)

const barInterval, logInterval = 200 * time.Millisecond, 10 * time.Second

// progress shows how far a crawl has got.
type progress struct {
	crawler  *crawl.Crawler
	maxPages int
	messages *console.Console
	start    time.Time
	// doneBefore counts the pages of earlier runs.
	doneBefore int
}

func newProgress(crawler *crawl.Crawler, maxPages int, messages *console.Console) *progress {
	return &progress{crawler: crawler, maxPages: maxPages, messages: messages, start: time.Now()}
}

// showDuring shows progress while run runs: as a bar on a terminal, elsewhere as an occasional line.
func (p *progress) showDuring(ctx context.Context, run func() error) error {
	counts, err := p.crawler.Counts(ctx)
	if err != nil {
		return err
	}
	p.doneBefore = counts.Done
	show, interval := p.logLine, logInterval
	if p.messages.HasBar() {
		show, interval = p.drawBar, barInterval
		defer p.messages.RemoveBar()
	}
	ctx, cancel := context.WithCancel(ctx)
	var showing sync.WaitGroup
	showing.Go(func() {
		for tick := time.Tick(interval); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
			// If the queue has a fault, the crawl reports it.
			if counts, err := p.crawler.Counts(ctx); err == nil {
				show(counts)
			}
		}
	})
	defer showing.Wait()
	defer cancel()
	return run()
}

func (p *progress) rate(counts crawl.Counts) float64 {
	return float64(counts.Done-p.doneBefore) / time.Since(p.start).Seconds()
}

func (p *progress) describe(counts crawl.Counts) string {
	text := fmt.Sprintf("%d done, %d queued, %d failed, ", counts.Done, counts.Queued, counts.Failed)
	switch waiting := p.crawler.Waiting(); len(waiting) {
	case 0:
		return text + fmt.Sprintf("%.1f pages/s", p.rate(counts))
	case 1:
		return fmt.Sprintf("%d done, waiting for %s", counts.Done, waiting[0])
	default:
		return fmt.Sprintf("%d done, waiting for %d hosts, among them %s", counts.Done, len(waiting), waiting[0])
	}
}

func (p *progress) logLine(counts crawl.Counts) {
	p.messages.Log.Info(p.describe(counts), "done", counts.Done, "queued", counts.Queued, "failed", counts.Failed, "rate", p.rate(counts))
}

func (p *progress) drawBar(counts crawl.Counts) {
	total := counts.Done + counts.Queued
	if p.maxPages > 0 {
		total = min(total, p.maxPages)
	}
	p.messages.DrawBar(counts.Done, total, p.describe(counts))
}
