package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/store/sqlite"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A page of results ends at whichever of these it reaches first.
const pageDocuments, pageBytes = 100, 10 << 20

// A Status is a job's state, and one page of its documents.
type Status struct {
	Success     bool                  `json:"success"`
	Status      string                `json:"status" jsonschema:"scraping, completed, failed or cancelled"`
	Error       string                `json:"error,omitempty"`
	Total       int                   `json:"total"`
	Completed   int                   `json:"completed"`
	CreditsUsed int                   `json:"creditsUsed" jsonschema:"one for each document"`
	ExpiresAt   time.Time             `json:"expiresAt"`
	Next        string                `json:"next,omitempty" jsonschema:"the URL of the next page of documents"`
	Data        []*firecrawl.Document `json:"data"`
	// positions has each document's.
	positions []int64
}

// Status has the documents after a position, and at most limit unless that is 0. url is the job's own, for Next.
func (j *Job) Status(ctx context.Context, url string, after int64, limit int) (*Status, error) {
	// The state is read first, so that a job that is over has all its documents.
	s := j.snapshot()
	q, err := sqlite.OpenToRead(ctx, j.checkpoint())
	if err != nil {
		return nil, err
	}
	defer q.Close()
	counts, err := q.Counts(ctx)
	if err != nil {
		return nil, err
	}
	status := &Status{Success: true, Status: s.Status, Error: s.Error, ExpiresAt: j.expiry().UTC().Truncate(time.Second), Data: []*firecrawl.Document{}}
	status.Completed, status.Total = counts.Done-s.Unread, counts.Done-s.Unread
	status.CreditsUsed = status.Completed
	if s.Status != Completed {
		status.Total = min(counts.Done+counts.Queued, s.MaxPages) - s.Unread
	}
	size := 0
	return status, eachRecord(ctx, q, after, func(position int64, length int, record *crawl.Record) bool {
		if !firecrawl.HasDocument(record) {
			return true
		}
		if size += length; len(status.Data) >= min(cmp.Or(limit, pageDocuments), pageDocuments) || size > pageBytes && len(status.Data) > 0 {
			if status.Next = url + "?skip=" + strconv.FormatInt(after, 10); limit > 0 {
				status.Next += "&limit=" + strconv.Itoa(limit)
			}
			return false
		}
		status.Data, after = append(status.Data, s.scrapeOptions().Document(s.Addresses.Apply(record))), position
		status.positions = append(status.positions, position)
		return true
	})
}

// IsLast reports whether the job is over, and has no further document.
func (s *Status) IsLast() bool { return s.Status != Scraping && s.Next == "" }

// followInterval paces the look for new documents.
const followInterval = 250 * time.Millisecond

// Follow calls each with one Status after another, which have each document after a position once, up to the last.
func (j *Job) Follow(ctx context.Context, after int64, each func(*Status) error) error {
	for {
		status, err := j.Status(ctx, "", after, 0)
		if err != nil {
			return err
		}
		if err := each(status); err != nil || status.IsLast() {
			return err
		}
		after = slices.Max(append(status.positions, after))
		if status.Next != "" {
			continue
		}
		if err := process.Pause(ctx, followInterval); err != nil {
			return err
		}
	}
}

// An ActiveCrawl is a crawl that is not over. Its options leave out the scrape options and the webhook, which may hold secrets.
type ActiveCrawl struct {
	ID      string                 `json:"id"`
	TeamID  string                 `json:"teamId"`
	URL     string                 `json:"url"`
	Options firecrawl.CrawlRequest `json:"options"`
}

// ActiveCrawls has the oldest first.
func (m *Manager) ActiveCrawls() []ActiveCrawl {
	crawls := []ActiveCrawl{}
	for _, j := range m.Unfinished() {
		if s := j.snapshot(); s.Crawl != nil && s.Status == Scraping {
			options := *s.Crawl
			options.URL, options.ScrapeOptions, options.Webhook = weburl.Mask(options.URL), firecrawl.ScrapeOptions{}, nil
			crawls = append(crawls, ActiveCrawl{j.ID, "local", options.URL, options})
		}
	}
	return crawls
}

func (j *Job) eachRecord(ctx context.Context, after int64, each func(position int64, record *crawl.Record) (more bool)) error {
	q, err := sqlite.OpenToRead(ctx, j.checkpoint())
	if err != nil {
		return err
	}
	defer q.Close()
	return eachRecord(ctx, q, after, func(position int64, _ int, record *crawl.Record) bool { return each(position, record) })
}

func eachRecord(ctx context.Context, q *sqlite.Queue, after int64, each func(position int64, length int, record *crawl.Record) (more bool)) error {
	for stored, err := range q.Records(ctx, after) {
		record := new(crawl.Record)
		if err == nil {
			err = json.Unmarshal(stored.Record, record)
		}
		if err != nil || !each(stored.Position, len(stored.Record), record) {
			return err
		}
	}
	return nil
}
