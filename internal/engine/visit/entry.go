package visit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/record"
)

// An Entry is a Request as the store holds it.
type Entry struct {
	Request *extract.Request `json:"request"`
	// Strategy let the Request in, and judges its redirects.
	Strategy filters.Strategy `json:"strategy,omitempty"`
	Start    bool             `json:"start,omitempty"`
	// SourceText is the length of the source page's text, by which a probe tells whether that page still draws as much.
	SourceText int `json:"source_text,omitempty"`
	// ReferrerPolicy is the link's own, or else its page's.
	ReferrerPolicy string `json:"referrer_policy,omitempty"`
	// IsSending is set just before the page's steps send something. Whoever claims such an entry comes after a run that has died.
	IsSending bool `json:"is_sending,omitempty"`
}

// Encode returns the entry in the store's form.
func (e Entry) Encode() (store.Entry, error) {
	encoded, err := plainjson.Marshal(e)
	if err != nil {
		err = fmt.Errorf("the request for %s: %w", weburl.Mask(e.Request.URL), err)
	}
	return store.Entry{Key: e.Request.UniqueKey, Host: weburl.Split(e.Request.URL).Host, Request: encoded}, err
}

// DecodeEntry undoes Encode.
func DecodeEntry(stored store.Entry) (e Entry, err error) {
	if err := json.Unmarshal(stored.Request, &e); err != nil || e.Request == nil {
		return e, fmt.Errorf("a request in the checkpoint is damaged: %w", err)
	}
	return e, nil
}

// Complete returns a copy of a Request that was not made by package extract, resolved and with a method and a key.
func Complete(given *extract.Request, base string, keepFragments bool) (*extract.Request, error) {
	href, err := weburl.Resolve(base, given.URL)
	if err != nil {
		return nil, err
	}
	plain, err := extract.NewRequest(href)
	if err != nil {
		return nil, err
	}
	request := given.Clone()
	request.URL, request.Method, request.Source = href, strings.ToUpper(cmp.Or(given.Method, http.MethodGet)), cmp.Or(given.Source, base)
	// A key that NewRequest made knows nothing of a method or payload that was set afterwards.
	if request.UniqueKey == "" || request.UniqueKey == plain.UniqueKey {
		request.UniqueKey = extract.Key(request, keepFragments)
	}
	return request, nil
}

// pageURL returns a Request's URL less a fragment that does not tell its page from others.
func pageURL(request *extract.Request) string {
	fragment := weburl.Split(request.URL).Fragment
	if fragment == "" || strings.HasSuffix(request.UniqueKey, fragment) || request.UniqueKey != extract.Key(request, false) {
		return request.URL
	}
	return strings.TrimSuffix(request.URL, fragment)
}

// A StoredRecord is a record as the store has it. The store drops a finished page's Request, so one that may be redone carries it.
type StoredRecord struct {
	record.Record
	Redo *Redo `json:"redo,omitempty"`
}

// A Redo is the entry of a page that has failed or is incomplete.
type Redo struct {
	Key   string          `json:"key"`
	Entry json.RawMessage `json:"entry"`
	// HasSent is set if the page's steps may have changed the site.
	HasSent bool `json:"has_sent,omitempty"`
}
