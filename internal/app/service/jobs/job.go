package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
)

// The values of a job's status. One that waits for its turn is scraping too.
const Scraping, Completed, Failed, Cancelled = "scraping", "completed", "failed", "cancelled"

// fileVersion changes whenever an older program would misread job.json.
const fileVersion = 1

// A Request has one of its two fields set.
type Request struct {
	Crawl *firecrawl.CrawlRequest `json:"crawl,omitempty"`
	Batch *firecrawl.BatchRequest `json:"batch,omitempty"`
}

func (r Request) scrapeOptions() *firecrawl.ScrapeOptions {
	if r.Crawl != nil {
		return &r.Crawl.ScrapeOptions
	}
	return &r.Batch.ScrapeOptions
}

// Webhook returns nil if there is none.
func (r Request) Webhook() *firecrawl.Webhook {
	if r.Crawl != nil {
		return r.Crawl.Webhook
	}
	return r.Batch.Webhook
}

// withoutSecrets returns a copy that is enough to show the job's results.
func (r Request) withoutSecrets() Request {
	kept := r.scrapeOptions().WithoutSecrets()
	if r.Crawl != nil {
		return Request{Crawl: &firecrawl.CrawlRequest{ScrapeOptions: kept}}
	}
	return Request{Batch: &firecrawl.BatchRequest{ScrapeOptions: kept}}
}

// state is what job.json holds.
type state struct {
	Version int `json:"version"`
	Request
	Status  string    `json:"status"`
	Error   string    `json:"error,omitempty"`
	Created time.Time `json:"created"`
	Ended   time.Time `json:"ended,omitzero"`
	// MaxPages is the job's limit, and Unread counts its pages that gave no document.
	MaxPages int `json:"max_pages"`
	Unread   int `json:"unread"`
	// Addresses is set when a run of the job ends.
	Addresses firecrawl.BetterAddresses `json:"addresses,omitempty"`
	// GaveUp has the last fault of each host whose pages were left unread.
	GaveUp map[string]string `json:"gave_up,omitempty"`
	// Delivery is set while the webhook has events to come.
	Delivery delivery `json:"delivery,omitzero"`
}

// A Job is a crawl or a batch, in a folder of its own. It is safe for concurrent use.
type Job struct {
	ID   string
	dir  string
	keep time.Duration
	stop context.CancelFunc

	mu    sync.Mutex
	state state
}

func (j *Job) checkpoint() string { return filepath.Join(j.dir, "checkpoint.db") }
func (j *Job) file() string       { return filepath.Join(j.dir, "job.json") }

func (j *Job) snapshot() state {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.state
}

// save replaces job.json in one step, so that a kill leaves the old one or the new.
func (j *Job) save() error {
	file, err := os.OpenFile(j.file()+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(file).Encode(j.state), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), j.file())
}

func (j *Job) load() error {
	encoded, err := os.ReadFile(j.file())
	if err == nil {
		err = json.Unmarshal(encoded, &j.state)
	}
	if err == nil && (j.state.Version != fileVersion || (j.state.Crawl == nil) == (j.state.Batch == nil)) {
		err = errors.New("job.json is damaged, or is from a newer yoink-browser")
	}
	return err
}

// end reports whether the job was still going.
func (j *Job) end(status, why string) (ended bool, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.state.Status != Scraping {
		return false, nil
	}
	j.state.Status, j.state.Error, j.state.Ended, j.state.Request = status, why, time.Now(), j.state.withoutSecrets()
	return true, j.save()
}

// options narrows the service's options to the job's.
func (j *Job) options(ctx context.Context, opts crawl.Options) (crawl.Options, error) {
	request := j.snapshot().Request
	opts.Checkpoint, opts.Resume = j.checkpoint(), true
	if request.Batch != nil {
		err := request.Batch.Apply(&opts)
		return opts, err
	}
	var landed string
	_ = j.eachRecord(ctx, 0, func(_ int64, first *crawl.Record) bool { // a new job has no checkpoint yet
		if first.Depth == 0 {
			landed = first.FinalURL
		}
		return false
	})
	err := request.Crawl.Apply(&opts, landed)
	return opts, err
}
