package extract

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/selectors"
)

// DefaultSelector picks a page's links, and those of its image maps.
const DefaultSelector = "a, area"

// Options say which links to take, and what to make of them. The zero value takes each link on the page's hostname.
type Options struct {
	// Selector is in Playwright's language. The default is DefaultSelector.
	Selector string
	// Attribute holds the link. The default is "href". A srcset gives each of its candidates.
	Attribute string
	// Label is given to every Request.
	Label string
	// UserData is marshalled once, and given to every Request. A json.RawMessage is kept exactly.
	UserData any
	// Transform may edit its copy of each Request, or return Skip. It runs before the scope, so it sees off-site
	// links too. Any other error, or a panic, fails the call.
	Transform func(*Request) error
	// Limit is the most Requests to return. 0 means no limit.
	Limit int
	// BaseURL replaces the page's base for relative links. The strategy allows its scope as well as the page's.
	BaseURL string
	// Strategy defaults to filters.SameHostname. It does not apply to a page with no URL, unless there is a BaseURL.
	Strategy filters.Strategy
	// A link must match one Include, if there are any, and no Exclude.
	Include, Exclude []filters.Pattern
	// Filter is asked last, once for each link that comes so far.
	Filter filters.Filter
	// OnDrop hears of each dropped link, in page order.
	OnDrop func(Drop)
	// KeepFragments makes links that differ in any fragment distinct.
	KeepFragments bool
}

// Validate returns the error that Links would give for these options on any page.
func (o Options) Validate() error {
	_, err := o.compile()
	return err
}

// A plan is Options, checked and parsed.
type plan struct {
	Options
	selector *selectors.Selector
	userData json.RawMessage
}

func (o Options) compile() (p plan, err error) {
	if o.Limit < 0 {
		return p, fmt.Errorf("limit %d is negative; 0 means no limit", o.Limit)
	}
	if _, err := filters.ParseStrategy(string(o.Strategy)); err != nil {
		return p, err
	}
	if o.BaseURL != "" {
		if o.BaseURL, err = absoluteHTTP(o.BaseURL); err != nil {
			return p, fmt.Errorf("base URL: %w", err)
		}
	}
	if p.userData, err = marshalUserData(o.UserData); err != nil {
		return p, fmt.Errorf("user data: %w", err)
	}
	o.Attribute = cmp.Or(o.Attribute, "href")
	p.Options = o
	p.selector, err = parsedSelectors.get(cmp.Or(o.Selector, DefaultSelector))
	return p, err
}

func marshalUserData(data any) (json.RawMessage, error) {
	switch data := data.(type) {
	case nil:
		return nil, nil
	case json.RawMessage:
		if len(data) == 0 {
			return nil, nil
		}
		return data, json.Unmarshal(data, new(json.RawMessage))
	}
	return plainjson.Marshal(data)
}
