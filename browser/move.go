package browser

import (
	"context"

	"github.com/yoink-browser/yoink/internal/visit"
)

// move goes to the route inside the app that the tab has loaded. The report has the evidence, and the caller judges it.
func (p *Page) move(ctx context.Context) error {
	t := p.tab
	t.wear += moveWear
	p.startTrip(true)
	ctx, cancel := t.bound(ctx, p.trip)
	defer cancel()

	report := &p.plan.Report
	*report = visit.Report{Document: *p.plan.Document, IsPage: true, Moved: true}
	if err := t.ask(ctx, t.mainFrame(), nil, "move", p.plan.URL); err != nil {
		return err
	}
	if err := p.waitUntilReady(ctx, false); err != nil {
		return err
	}
	report.Threw = p.flags["threw"]
	return t.ask(ctx, t.mainFrame(), report, "moved")
}
