package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/chrome/ready"
	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/egress"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const (
	// answerLife is how long an answer that came with the wait's last round stands for the page as it is now.
	answerLife = 200 * time.Millisecond
	// mostReadAhead bounds the calls that are made on a guess.
	mostReadAhead = 8
)

// A Page is a tab that shows a ready page. It belongs to one goroutine at a time.
type Page struct {
	Plan
	Report     Report
	Tab        *tab.Tab
	Navigation *tab.Navigation
	// URL is the page's address, after any redirects.
	URL string
	// Spoiled keeps the tab from being used again.
	Spoiled bool

	group    *tab.Group
	links    int
	flags    map[string]bool
	blocker  string
	warnings []string
	cutShort bool
	// answers came with the wait, and calls has those that were really asked for.
	answers    map[tab.Call]json.RawMessage
	answeredAt time.Time
	calls      []tab.Call
	lent       context.Context
	closed     bool
}

// Settle waits until the work that could draw links is done. ctx must have a deadline.
func (p *Page) Settle(ctx context.Context, skip []string) error {
	return p.wait(ctx, ready.Options{Skip: skip})
}

func (p *Page) wait(ctx context.Context, opts ready.Options) error {
	opts.Inert = p.Inert
	result, err := ready.Wait(ctx, p.Tab, p.Navigation, opts)
	p.URL, p.links, p.blocker = cmp.Or(result.URL, p.URL), result.Links, result.Blocker
	p.answers, p.answeredAt = result.Answers, time.Now()
	p.Report.Misjudged = append(p.Report.Misjudged, result.Misjudged...)
	for _, flag := range result.Flags {
		p.flags[flag] = true
	}
	return err
}

// Read runs do within the timeout. If the page navigates under it, it waits for the new document and tries again.
func (p *Page) Read(ctx context.Context, do func(context.Context) error) error {
	if p.closed {
		return errors.New("the page is closed")
	}
	if !p.Report.IsPage {
		return nil
	}
	limited, cancel := context.WithTimeoutCause(ctx, p.Spec.Timeout, fmt.Errorf("the page stopped answering for %v (%w)", p.Spec.Timeout, fetch.ErrTimeout))
	defer cancel()
	limited, unbind := p.Navigation.Bound(limited)
	defer unbind()
	err := do(limited)
	for tries := 0; errors.Is(err, tab.ErrStaleFrame) && tries < fetch.MaxRedirects; tries++ {
		if err = p.Settle(limited, nil); err == nil {
			err = do(limited)
		}
	}
	if err != nil {
		return p.failure(ctx, err)
	}
	return nil
}

// failure retires the tab, and finds out whose fault err is.
func (p *Page) failure(ctx context.Context, err error) error {
	p.Spoiled = true
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if errors.Is(err, tab.ErrCrashed) {
		// When the whole browser is killed, a tab can be the first to go.
		_ = process.Pause(p.group.Life, 250*time.Millisecond)
	}
	return p.group.Blame(err)
}

// AskCached is Tab.Ask for a call that changes nothing, whose answer may have come with the wait.
func (p *Page) AskCached(ctx context.Context, f *tab.Frame, result any, function string, args ...any) error {
	call := tab.NewCall(function, args...)
	if f.ID == p.Tab.ID {
		if len(p.calls) < mostReadAhead && !slices.Contains(p.calls, call) {
			p.calls = append(p.calls, call)
		}
		if answer, found := p.answers[call]; found && time.Since(p.answeredAt) < answerLife {
			return json.Unmarshal(answer, result)
		}
	}
	return p.Tab.Run(ctx, f, result, call)
}

// Changed drops the answers that came with the wait.
func (p *Page) Changed() { p.answers = nil }

// Note adds a warning.
func (p *Page) Note(warning string) {
	if !slices.Contains(p.warnings, warning) {
		p.warnings = append(p.warnings, warning)
	}
}

// Warn adds a warning that makes the page incomplete.
func (p *Page) Warn(format string, args ...any) {
	p.Note(fmt.Sprintf(format, args...))
	p.cutShort = true
}

// Incomplete reports whether something that could have drawn links was given up on.
func (p *Page) Incomplete() bool {
	progress := p.Navigation.Progress()
	return p.cutShort || len(progress.Abandoned)+len(progress.Unarchived) > 0
}

// Warnings says why links may be missing.
func (p *Page) Warnings() (warnings []string) {
	progress := p.Navigation.Progress()
	for _, fault := range progress.Faults {
		warnings = append(warnings, fault.Error()+", so links may be missing")
	}
	for _, url := range progress.Abandoned {
		warnings = append(warnings, "gave up waiting for "+weburl.Mask(url)+", so links may be missing")
	}
	for _, url := range progress.Unarchived {
		warnings = append(warnings, fmt.Sprintf("%s is %v, so content may be missing", weburl.Mask(url), egress.ErrNotArchived))
	}
	return append(warnings, p.warnings...)
}

// Content returns the title, text and metadata of the main frame as it is now.
func (p *Page) Content(ctx context.Context) (read content.Content, err error) {
	err = p.Read(ctx, func(ctx context.Context) error { return p.AskCached(ctx, p.Tab.MainFrame(), &read, "content") })
	return read, err
}

// HTML returns the main frame as it is now, serialised.
func (p *Page) HTML(ctx context.Context) (html string, err error) {
	err = p.Read(ctx, func(ctx context.Context) error { return p.Tab.Ask(ctx, p.Tab.MainFrame(), &html, "html") })
	return html, err
}

// Lend returns a context on which chromedp's actions run in the page's tab. It ends when the page is closed.
func (p *Page) Lend() context.Context {
	if p.lent == nil {
		p.lent, p.answers, p.Spoiled, p.flags["cookies"] = p.Tab.Lend(p.Spec.Timeout), nil, true, true
	}
	return p.lent
}

// Close gives the tab back.
func (p *Page) Close() {
	if p.closed {
		return
	}
	if p.closed = true; p.Tab != nil {
		// A module that has failed to load stays failed for as long as its document lives.
		if p.Tab.LastCalls = p.calls; p.Navigation != nil && slices.ContainsFunc(p.Navigation.Progress().Faults, func(fault *fetch.RequestError) bool { return !fault.IsData }) {
			p.Tab.App = ""
		}
	}
	p.group.GiveBack(p.Tab, p.flags, !p.Spoiled)
	p.group.Leave()
}

// Encoding returns the name of the main document's encoding.
func (p *Page) Encoding(ctx context.Context) (name string, err error) {
	err = p.Read(ctx, func(ctx context.Context) error { return p.Tab.Ask(ctx, p.Tab.MainFrame(), &name, "encoding") })
	return name, err
}
