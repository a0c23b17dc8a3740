package jobs

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/pipeline"
)

// longestRun keeps a job from holding its turn for ever.
const longestRun = 12 * time.Hour

func (m *Manager) launch(j *Job) {
	ctx, stop := context.WithCancel(m.life)
	j.stop = stop
	m.working.Go(func() {
		defer stop()
		select {
		case m.turns <- struct{}{}:
			defer func() { <-m.turns }()
		case <-ctx.Done():
			return
		}
		status, why := Completed, ""
		err := pageload.DespiteLostBrowsers(func() error { return problem.AsLostBrowser(m.run(ctx, j)) })
		if ctx.Err() != nil {
			return
		} else if err != nil {
			status, why = Failed, problem.Reword(err.Error())
		}
		if _, err := j.end(status, why); err != nil {
			m.options.Log.Error("saving a job's end: "+err.Error(), "job", j.ID)
		}
		if status == Failed {
			m.options.Log.Warn("a job has failed: "+why, "job", j.ID)
		} else {
			m.options.Log.Info("a job has "+status, "job", j.ID)
		}
	})
}

func (m *Manager) run(ctx context.Context, j *Job) (err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, longestRun, fmt.Errorf("the job has run for %v, which is the limit", longestRun))
	defer cancel()
	opts, err := j.options(ctx, m.options.Crawl)
	if err != nil {
		return err
	}
	crawler, err := crawl.New(ctx, opts)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, crawler.Close()) }()
	defer m.options.Watch(crawler)()
	var documents, unread int
	var failure string
	chooser, addresses := firecrawl.AddressChooser{}, firecrawl.BetterAddresses{}
	err = crawler.Run(ctx, func(record *crawl.Record) error {
		if chooser.IsBetter(record) {
			addresses[record.DuplicateOf] = firecrawl.Address{record.URL, record.FinalURL}
		}
		if firecrawl.HasDocument(record) {
			documents++
			return nil
		}
		unread, failure = unread+1, record.Error
		j.mu.Lock()
		defer j.mu.Unlock()
		j.state.Unread = unread
		return nil
	})
	j.mu.Lock()
	j.state.Addresses = addresses
	if gaveUp, is := errors.AsType[*pipeline.GaveUpError](err); is {
		j.state.GaveUp = gaveUp.Faults
	}
	j.mu.Unlock()
	if err == nil && documents == 0 {
		err = fmt.Errorf("no page could be read: %s", j.snapshot().scrapeOptions().Reword(failure))
	}
	return err
}

// Cancel stops the job. What it has read stays until it expires.
func (j *Job) Cancel() error {
	ended, err := j.end(Cancelled, "")
	if !ended {
		return problem.New(http.StatusConflict, "JOB_OVER", "the job is over already: its status is %s", j.snapshot().Status)
	}
	j.stop()
	return err
}
