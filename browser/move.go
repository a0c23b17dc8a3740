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
	opening, err := agentCall("move", []any{p.plan.URL, p.plan.ByClick})
	if err != nil {
		return err
	}
	if err := p.waitUntilReady(ctx, &wait{opening: opening}); err != nil {
		return err
	}
	report.Threw = p.flags["threw"]
	return p.askReading(ctx, t.mainFrame(), report, "moved")
}
