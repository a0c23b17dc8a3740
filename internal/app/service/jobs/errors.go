package jobs

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
	"github.com/yoink-browser/yoink/internal/engine/store/sqlite"
)

// mostBlocked bounds Errors.RobotsBlocked.
const mostBlocked = 10_000

// Errors lists the pages that a job has failed on or may not read.
type Errors struct {
	Errors        []PageError `json:"errors"`
	RobotsBlocked []string    `json:"robotsBlocked"`
}

// A PageError says why one page failed.
type PageError struct {
	ID        string    `json:"id"`
	URL       string    `json:"url"`
	Error     string    `json:"error"`
	Timestamp time.Time `json:"timestamp"`
}

// Errors reads the job's records so far.
func (j *Job) Errors(ctx context.Context) (*Errors, error) {
	found, blocked := &Errors{Errors: []PageError{}, RobotsBlocked: []string{}}, map[string]bool{}
	block := func(url string) {
		if !blocked[url] && len(blocked) < mostBlocked {
			found.RobotsBlocked, blocked[url] = append(found.RobotsBlocked, url), true
		}
	}
	s := j.snapshot()
	err := j.eachRecord(ctx, 0, func(position int64, record *crawl.Record) bool {
		if record.Error == crawl.ErrRobots.Error() {
			block(record.URL)
		} else if record.Error != "" {
			url, why := firecrawl.SourceURL(record.URL, record.UserData), s.scrapeOptions().Reword(record.Error)
			found.Errors = append(found.Errors, PageError{strconv.FormatInt(position, 10), url, why, record.CrawledAt})
		}
		for _, link := range record.Dropped {
			if link.Reason == string(crawl.ReasonRobots) {
				block(link.URL)
			}
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	unread, err := j.givenUp(ctx, s)
	found.Errors = append(found.Errors, unread...)
	return found, err
}

// givenUp lists the pages that have no record because their host stayed down.
func (j *Job) givenUp(ctx context.Context, s state) (pages []PageError, err error) {
	if len(s.GaveUp) == 0 {
		return nil, nil
	}
	q, err := sqlite.OpenToRead(ctx, j.checkpoint())
	if err != nil {
		return nil, err
	}
	defer q.Close()
	for _, host := range slices.Sorted(maps.Keys(s.GaveUp)) {
		requests, err := q.QueuedRequests(host, s.MaxPages-len(pages))
		if err != nil {
			return nil, err
		}
		why := problem.Reword("gave up waiting for " + host + ": " + s.GaveUp[host])
		for _, encoded := range requests {
			var queued struct {
				Request extract.Request
				Sitemap bool
			}
			if err := json.Unmarshal(encoded, &queued); err != nil {
				return nil, err
			}
			if r := queued.Request; !queued.Sitemap {
				pages = append(pages, PageError{"unread-" + strconv.Itoa(len(pages)+1), firecrawl.SourceURL(r.URL, r.UserData), why, s.Ended})
			}
		}
	}
	return pages, nil
}
