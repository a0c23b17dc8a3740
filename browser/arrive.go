package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/yoink-browser/yoink/internal/visit"
)

func (p *Page) open(ctx context.Context) error {
	p.url = p.plan.URL
	if p.tab = p.chromium.pool.take(ctx, p.plan.Shell); p.tab == nil {
		defer p.chromium.pool.warmed()
		return p.openInNewTab(ctx)
	}
	// Only a brief wait may follow one that left work running, since those are checked, and redone, together.
	if p.plan.Move && p.tab.shell == p.plan.Shell && (!p.tab.unfinished || len(p.plan.Skip) > 0) {
		defer func() { p.plan.Report.MoveFailed = !p.plan.Report.Moved }()
		if err := p.arrive(ctx, p.move); err == nil || ctx.Err() != nil || errors.Is(err, visit.ErrBrowserLost) {
			return err
		}
	} else {
		// The tab's last page may have hung or crashed it since. Then this one never got its turn.
		err := p.arrive(ctx, p.load)
		if err == nil || ctx.Err() != nil || errors.Is(err, visit.ErrBrowserLost) || !p.neverStarted() {
			return err
		}
	}
	p.tab.close()
	return p.openInNewTab(ctx)
}

// neverStarted reports whether a failed page was neither shown, nor refused, nor kept waiting by its server.
func (p *Page) neverStarted() bool {
	if p.trip == nil {
		return true
	}
	p.tab.mu.Lock()
	defer p.tab.mu.Unlock()
	return p.trip.documents == 0 && (p.trip.hops == 0 || p.trip.response.Status != 0)
}

func (p *Page) openInNewTab(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, max(p.chromium.settings.Timeout, answerTimeout))
	defer cancel()
	var err error
	if p.tab, err = p.chromium.newTab(limited); err != nil {
		return p.failure(ctx, fmt.Errorf("opening a tab: %w", err))
	}
	p.spoiled, p.trip = false, nil
	return p.arrive(ctx, p.load)
}

// arrive gets the page by one of the two ways, within the timeout.
func (p *Page) arrive(ctx context.Context, way func(context.Context) error) error {
	timeout := p.chromium.settings.Timeout
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	p.flags, p.holdup = map[string]bool{}, "the server did not answer"
	err := p.chromium.pushCookies(limited)
	if err == nil {
		err = way(limited)
	}
	if err == nil {
		return p.finishReport(ctx)
	}
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = fmt.Errorf("not ready after %v (--timeout): %s", timeout, p.holdup)
		if p.trip == nil || !p.trip.hasDocument() {
			err = &visit.NetworkError{Err: err}
		}
	}
	return p.failure(ctx, err)
}

func (p *Page) finishReport(ctx context.Context) error {
	report := &p.plan.Report
	abandoned := p.abandoned()
	report.Incomplete = report.Incomplete || len(abandoned) > 0
	report.Misjudged = p.misjudged
	if !p.plan.Learn || !report.IsPage {
		return nil
	}
	err := p.read(ctx, func(ctx context.Context) error { return p.tab.ask(ctx, p.tab.mainFrame(), report, "outcomes") })
	for _, url := range abandoned {
		report.Fruitless = append(report.Fruitless, workKey(url))
	}
	return err
}

func (p *Page) startTrip(inApp bool) {
	if p.trip != nil {
		p.trip.finish()
	}
	p.trip = p.tab.startTrip(p.plan, inApp)
}

func (p *Page) abandoned() []string {
	p.tab.mu.Lock()
	defer p.tab.mu.Unlock()
	return slices.Clone(p.trip.abandoned)
}
