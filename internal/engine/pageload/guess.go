package pageload

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A Hold is a page that can't be finished yet. It is data, and keeps no tab.
type Hold struct {
	Document *fetch.Exchange
	// Guess is the shortcut that was taken, and Snapshot what was read by it. It waits for a sample to agree.
	Guess    shortcut.Guess
	Snapshot *Snapshot
	// Without a Snapshot, the page has not been read. It waits for the trial of its template.
	Template   shortcut.Template
	app        string
	moveInputs []string
}

// Open returns a page, by a shortcut if there is evidence for one, or else a Hold that has no Snapshot.
// The caller reads the page, asks Conclude whether that stands, and closes it.
func (l *Loader) Open(ctx context.Context, v Visit) (*Page, *Hold, error) {
	p := l.newPage(v, l.folder)
	needsRendering, err := p.fetch(ctx)
	var hold *Hold
	switch {
	case err != nil || !needsRendering:
	case l.render != Fast || v.InFull || p.document == nil || p.cut() != nil || l.browserOption(v.Spec) != "" || p.Response().Status >= 400:
		err = p.render(ctx, p.plan)
	default:
		hold, err = p.openCheaply(ctx, v)
	}
	if err != nil || hold != nil {
		p.endTrial(shortcut.Trial{Finding: shortcut.Inconclusive})
		p.Close()
		return nil, hold, err
	}
	return p, nil, nil
}

func (p *Page) openCheaply(ctx context.Context, v Visit) (*Hold, error) {
	origin := weburl.Origin(p.plan.URL)
	if p.site, _ = p.loader.sites.Get(origin); p.site == nil {
		fresh := shortcut.NewSite()
		known, _, _ := p.loader.sites.PeekOrAdd(origin, fresh)
		p.site = cmp.Or(known, fresh)
	}
	if !p.activity.Refreshes {
		p.plan.App = fmt.Sprintf("%s %d %x", origin, p.Response().Status, p.activity.App)
	}
	template, choice := shortcut.TemplateOf(p.plan.URL, v.Request.Label, p.activity.Scripts), shortcut.Render
	if !p.activity.Embeds && p.activity.Framework == nil {
		choice = p.site.Choose(template, p.plan.App, p.shell())
	}
	if choice == shortcut.UseHTTP && v.RunScripts {
		choice = shortcut.Render
	}
	var err error
	switch choice {
	case shortcut.Wait:
		return &Hold{Document: p.plan.Document, Guess: shortcut.Guess{Site: p.site}, Template: template}, nil
	case shortcut.Try:
		p.trial = &template
		err = p.renderAndLearn(ctx)
	case shortcut.UseHTTP:
		labels := p.site.LabelsOf(template)
		p.guess, p.features = &shortcut.Guess{Site: p.site, Way: shortcut.HTTP}, p.plainFeatures(ctx, labels)
		p.relabel(ctx, labels)
	default:
		err = p.renderCheaply(ctx)
	}
	if err == nil && (p.guess != nil || p.trial != nil) {
		err = p.startSnapshot(ctx)
	}
	return nil, err
}

// renderAndLearn loads the page in full, and adds what it shows to the site's evidence.
func (p *Page) renderAndLearn(ctx context.Context) error {
	plan := p.plan
	plan.Learn = true
	if err := p.render(ctx, plan); err != nil {
		return err
	}
	read, err := p.Content(ctx)
	if err == nil && p.Fault() == nil {
		p.learnTimers()
		p.site.NoteLookups(p.live.Report.Lookups)
		p.site.NoteTitle(read.Title)
		// A check has yet to compare these with what was known.
		if p.guess == nil {
			p.site.NoteInputs(p.ownInputs())
		}
	}
	return err
}

// renderCheaply uses the browser's shortcuts, and sets p.guess if it took one.
func (p *Page) renderCheaply(ctx context.Context) error {
	var mover string
	if framework := p.activity.Framework; framework != nil {
		mover = framework.Mover
	}
	plan, allowed := p.plan, p.site.Plan(p.plan.IsGet() && p.plan.App != "", mover)
	plan.Mover, plan.Learn, plan.Skip = allowed.Mover, allowed.Learn, allowed.Skip
	if err := p.render(ctx, plan); err != nil {
		return err
	}
	read, err := p.Content(ctx)
	if err != nil {
		return err
	}
	report := p.live.Report
	// A request that failed is no evidence against a shortcut, but what the shortcut drew without it is worth nothing.
	if fault := p.Fault(); fault != nil && (report.Moved || len(plan.Skip) > 0) {
		if fetch.IsThrottle(fault) {
			return fault
		}
		return p.renderAndLearn(ctx)
	} else if fault != nil {
		return nil
	}
	p.site.NoteInputs(p.ownInputs())
	var hasTitle bool
	if report.Moved {
		p.features, hasTitle = p.movedFeatures(read)
		p.moveInputs = p.ownInputs()
	}
	move := shortcut.Move{Mover: plan.Mover, Redrew: report.Redrew, Retitled: report.Retitled || hasTitle, Troubled: report.Threw || p.live.Incomplete(), Title: read.Title}
	if (report.Moved || report.MoveFailed) && !p.site.JudgeMove(move) && report.Moved {
		return p.renderAndLearn(ctx)
	}
	p.learnTimers()
	switch {
	// A timer that draws may draw otherwise when it has had its time.
	case len(report.Misjudged) > 0:
		return p.renderAndLearn(ctx)
	case report.Moved || len(plan.Skip) > 0:
		if p.guess = (&shortcut.Guess{Site: p.site, Way: p.Rendered(), Brief: len(plan.Skip) > 0}); report.Moved {
			p.guess.Mover = plan.Mover
		}
	default:
		p.site.NoteTitle(read.Title)
	}
	return nil
}

// learnTimers takes in which of the page's work came to nothing. An observer or an interval is always waited for,
// since it can't be run early to see what it would do.
func (p *Page) learnTimers() {
	report := p.live.Report
	p.site.Learn(slices.Concat(report.Useful, report.Misjudged, report.Watchers), report.Fruitless)
}
