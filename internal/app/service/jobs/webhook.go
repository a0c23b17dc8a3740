package jobs

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/internal/web/egress"
)

// postTimeout is what Firecrawl gives a receiver.
const postTimeout = 10 * time.Second

var retryPauses = []time.Duration{time.Second, 2 * time.Second, 5 * time.Second, 15 * time.Second, time.Minute, 5 * time.Minute, 15 * time.Minute}

// A delivery says how far a job's events have been sent, so that a restart goes on from there.
type delivery struct {
	Webhook *firecrawl.Webhook `json:"webhook"`
	Started bool               `json:"started"`
	After   int64              `json:"after"`
}

type event struct {
	Success bool   `json:"success"`
	Type    string `json:"type"`
	JobID   string `json:"id"`
	// ID is the same in each attempt.
	ID       string                `json:"webhookId"`
	Data     []*firecrawl.Document `json:"data"`
	Metadata map[string]any        `json:"metadata"`
	Error    string                `json:"error,omitempty"`
}

// A courier posts one job's events, in order. The crawl does not wait for it.
type courier struct {
	delivery
	Options
	job *Job
}

func (m *Manager) startDelivery(j *Job) {
	c := &courier{j.snapshot().Delivery, m.options, j}
	if c.Webhook == nil {
		return
	}
	m.working.Go(func() {
		err := c.deliver(m.life)
		if m.life.Err() != nil {
			return
		}
		c.delivery = delivery{}
		if err := cmp.Or(err, c.save()); err != nil {
			c.Log.Warn("gave up on a job's webhook: "+err.Error(), "job", j.ID)
		}
	})
}

func (c *courier) save() error {
	c.job.mu.Lock()
	defer c.job.mu.Unlock()
	c.job.state.Delivery = c.delivery
	return c.job.save()
}

func (c *courier) deliver(ctx context.Context) error {
	if !c.Started {
		if err := c.send(ctx, "started", "", 0); err != nil {
			return err
		}
		c.Started = true
	}
	return c.job.Follow(ctx, c.After, func(status *Status) error {
		for i, doc := range status.Data {
			if err := c.send(ctx, "page", "", status.positions[i], doc); err != nil {
				return err
			}
			c.After = status.positions[i]
			if err := c.save(); err != nil {
				return err
			}
		}
		switch {
		case !status.IsLast():
			return nil
		case status.Status == Completed:
			return c.send(ctx, "completed", "", 0)
		}
		return c.send(ctx, "failed", cmp.Or(status.Error, "the job was cancelled"), 0)
	})
}

// send returns an error if the receiver stays away. One that refuses an event still gets the next.
func (c *courier) send(ctx context.Context, name, failure string, position int64, docs ...*firecrawl.Document) error {
	if !c.Webhook.Wants(name) {
		return nil
	}
	kind := "crawl."
	if c.job.snapshot().Batch != nil {
		kind = "batch_scrape."
	}
	e := event{
		Success: failure == "", Type: kind + name, JobID: c.job.ID, Data: append([]*firecrawl.Document{}, docs...), Error: failure,
		ID: uuid.NewSHA1(uuid.NameSpaceURL, fmt.Append(nil, c.job.ID, name, position)).String(), Metadata: map[string]any{},
	}
	maps.Copy(e.Metadata, c.Webhook.Metadata)
	body, _ := plainjson.Marshal(e) // plain data
	for tries := 0; ; tries++ {
		status, err := c.post(ctx, body)
		switch {
		case err != nil:
		case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout, status == http.StatusTooManyRequests:
			err = fmt.Errorf("it answers %d", status)
		case status >= http.StatusMultipleChoices:
			c.Log.Warn(fmt.Sprintf("a job's webhook has answered %d to %s", status, e.Type), "job", c.job.ID)
			return nil
		default:
			return nil
		}
		if tries == len(retryPauses) || errors.Is(err, egress.ErrPrivate) || process.Pause(ctx, retryPauses[tries]) != nil {
			return err
		}
	}
}

// post follows no redirect, which would take the headers elsewhere. Its error lacks the URL, which may be a secret.
func (c *courier) post(ctx context.Context, body []byte) (status int, err error) {
	ctx, cancel := context.WithTimeout(ctx, postTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Webhook.URL, bytes.NewReader(body))
	if err != nil {
		return 0, errors.New("its URL can't be used")
	}
	request.Header, _ = firecrawl.Header(c.Webhook.Headers) // it has been checked
	request.Header.Set("Content-Type", "application/json")
	if login := request.URL.User; login != nil {
		password, _ := login.Password()
		request.SetBasicAuth(login.Username(), password)
	}
	response, err := c.Transport.RoundTrip(request)
	if err != nil {
		return 0, err
	}
	_ = response.Body.Close() // the status says all
	return response.StatusCode, nil
}
