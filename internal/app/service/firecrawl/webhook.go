package firecrawl

import (
	"cmp"
	"encoding/json"
	"slices"

	"golang.org/x/net/http/httpguts"

	"github.com/yoink-browser/yoink/internal/app/service/problem"
)

var webhookEvents = []string{"started", "page", "completed", "failed"}

// A Webhook is where a job's events are posted. In JSON it may also be its URL alone.
type Webhook struct {
	URL      string            `json:"url"`
	Headers  map[string]string `json:"headers,omitempty"`
	Metadata map[string]any    `json:"metadata,omitempty" jsonschema:"sent back with each event"`
	Events   []string          `json:"events,omitempty" jsonschema:"some of started, page, completed and failed; default all"`
}

func (w *Webhook) UnmarshalJSON(data []byte) (err error) {
	type plain Webhook
	if json.Unmarshal(data, &w.URL) != nil {
		err = DecodeExactly(data, (*plain)(w))
	}
	href, urlErr := Target(w.URL)
	_, headerErr := Header(w.Headers)
	if err := cmp.Or(err, urlErr, headerErr); err != nil {
		return problem.BadRequest("webhook: %v", err)
	}
	w.URL = href
	for name, value := range w.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return problem.BadRequest("webhook: the header %.100q has a character that HTTP does not allow", name)
		}
	}
	for _, event := range w.Events {
		if !slices.Contains(webhookEvents, event) {
			return problem.BadRequest("webhook: the event %.100q is not one of started, page, completed, failed", event)
		}
	}
	return nil
}

// Wants reports whether an event is to be sent.
func (w *Webhook) Wants(event string) bool {
	return len(w.Events) == 0 || slices.Contains(w.Events, event)
}
