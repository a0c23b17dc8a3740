package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/chrome/ready"
	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/selectors"
)

// load loads the page in full and waits for it. If a third party's script keeps it from being
// parsed, it is loaded without that script, and if that leaves it with no links, once more with it.
func (p *Page) load(ctx context.Context) error {
	// The last page may have needed the tab drawn, and this one won't while it loads.
	if p.Spec.Click == nil && !p.Spec.Scroll {
		p.Tab.Minimize(ctx)
	}
	stalled := &p.group.Stalled
	err := p.loadOnce(ctx, p.IsGet())
	if stall, is := errors.AsType[*ready.StallError](err); is {
		stalled.Set(stall.URLs, true)
		err = p.loadOnce(ctx, false)
	}
	if err != nil || p.links > 0 || !p.IsGet() {
		return err
	}
	blocked := slices.DeleteFunc(p.Navigation.Progress().Abandoned, func(url string) bool { return !stalled.Has(url) })
	if len(blocked) == 0 {
		return nil
	}
	stalled.Set(blocked, false)
	return p.loadOnce(ctx, false)
}

func (p *Page) loadOnce(ctx context.Context, mayBlock bool) error {
	p.Navigation, p.Report = p.Tab.Start(p.Destination, false), Report{IsPage: true}
	ctx, cancel := p.Navigation.Bound(ctx)
	defer cancel()
	err := p.Navigation.Load(ctx)
	if err == nil {
		err = p.awaitArrival(ctx, ready.Options{MayBlock: mayBlock})
	}
	p.Navigation.Arrive()
	progress := p.Navigation.Progress()
	p.Report.Response, p.Report.Navigated = progress.Response, progress.Documents > 1
	switch err = cmp.Or(p.Navigation.Err(), err); {
	case errors.Is(err, tab.ErrNotAPage):
		p.Report.IsPage, p.URL = false, progress.Response.URL
	case errors.Is(err, tab.ErrEmptyErrorPage):
		p.Report.IsPage = false
	case err != nil:
		return err
	case !p.Report.Navigated:
		p.Tab.App = p.App
	}
	return nil
}

// move goes to the route inside the app that the tab has loaded. The report has the evidence, and the caller judges it.
func (p *Page) move(ctx context.Context) error {
	p.Navigation, p.Report = p.Tab.Start(p.Destination, true), Report{Response: *p.Document, IsPage: true, Moved: true}
	ctx, cancel := p.Navigation.Bound(ctx)
	defer cancel()
	if err := p.Tab.Intercept(ctx, true); err != nil {
		return err
	}
	// A wait that learns may have needed frames that a brief one does without.
	if !p.Tab.Animates && !p.Learn {
		p.Tab.Minimize(ctx)
		defer func() { p.Tab.Animates = !p.Tab.Undrawn }()
	}
	if err := p.awaitArrival(ctx, ready.Options{Opening: tab.NewCall("move", p.Destination.URL, p.Mover)}); err != nil {
		return err
	}
	p.Report.Threw = p.flags["threw"]
	return p.AskCached(ctx, p.Tab.MainFrame(), &p.Report, "moved")
}

// awaitArrival waits for a page that has just been loaded or moved to.
func (p *Page) awaitArrival(ctx context.Context, opts ready.Options) error {
	opts.Skip, opts.Arriving = p.Skip, true
	if p.Spec.WaitFor == nil {
		opts.ReadAhead = p.Tab.LastCalls
	}
	if err := p.wait(ctx, opts); err != nil {
		return err
	}
	if !p.Report.Moved && p.Tab.DeclaresClosedRoots(ctx) {
		p.Changed()
		if err := p.Tab.AdoptClosedRoots(ctx); err != nil {
			return err
		}
	}
	if p.Spec.WaitFor == nil || p.Inert || p.Navigation.Progress().Response.Status >= 400 {
		return nil
	}
	return p.AwaitMatch(ctx, p.Spec.WaitFor)
}

// matchInterval paces the look for a selector's match.
const matchInterval = 50 * time.Millisecond

// AwaitMatch waits until the selector matches in some frame, and then for the work that follows. ctx must have a deadline.
func (p *Page) AwaitMatch(ctx context.Context, selector *selectors.Selector) error {
	p.blocker = fmt.Sprintf("nothing matches Options.WaitFor %s", selector)
	for waited, found := false, false; ; waited = true {
		err := p.Tab.EachFrame(func(f *tab.Frame) error {
			if found {
				return nil
			}
			return p.Tab.Ask(ctx, f, &found, "has", selector)
		})
		switch {
		case err != nil && !errors.Is(err, tab.ErrStaleFrame):
			return err
		case found && waited:
			return p.Settle(ctx, p.Skip)
		case found:
			return nil
		}
		if err := process.Pause(ctx, matchInterval); err != nil {
			return err
		}
	}
}
