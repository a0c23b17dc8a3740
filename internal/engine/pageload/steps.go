package pageload

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/chrome/interact"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/selectors"
)

// responseWait is how long a ready page's wanted responses get to end.
const responseWait = 5 * time.Second

var errNotLive = errors.New("the page is not running in a browser")

// Perform does the spec's steps. What is read next shows the page after them.
func (p *Page) Perform(ctx context.Context) error {
	for _, step := range p.plan.Spec.Steps {
		if err := p.Do(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

// Do does one step.
func (p *Page) Do(ctx context.Context, step live.Step) error {
	if p.live == nil {
		return &interact.StepError{Step: step.Name, Err: errNotLive}
	}
	p.content = nil
	return p.note(p.live.Do(ctx, step))
}

// StepResults is interact.Page's.
func (p *Page) StepResults() []string {
	if p.live == nil {
		return nil
	}
	return p.live.StepResults
}

// Has reports whether the selector matches now.
func (p *Page) Has(ctx context.Context, selector *selectors.Selector) (bool, error) {
	if p.live != nil {
		found, err := p.live.Has(ctx, selector)
		return found, p.note(err)
	}
	for _, err := range p.matches(ctx, selector, "", nil) {
		return err == nil, err
	}
	return false, nil
}

// Responses returns those that the spec wants. One that can't be had makes the page incomplete.
func (p *Page) Responses(ctx context.Context) (responses []tab.Response) {
	if p.live == nil {
		p.warnings = append(p.warnings, fmt.Sprintf("%v, so it has fetched no response for a field to read", errNotLive))
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, p.plan.Spec.Timeout)
	defer cancel()
	for _, response := range p.live.Navigation.Responses(ctx, responseWait) {
		if response.URL = p.mount.Published(response.URL); response.Err == nil {
			responses = append(responses, response)
		} else {
			p.live.Warn("the response from %s could not be read (%v), so fields may lack values", weburl.Mask(tab.WorkKey(response.URL)), response.Err)
		}
	}
	return responses
}

// WasRefusedData is tab.Navigation's.
func (p *Page) WasRefusedData() bool { return p.live != nil && p.live.Navigation.WasRefusedData() }

// StepsHaveSent is tab.Navigation's. Such a page must not be visited again.
func (p *Page) StepsHaveSent() bool { return p.live != nil && p.live.Navigation.StepsHaveSent() }
