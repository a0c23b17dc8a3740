package load

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A guess is the use of a shortcut on one page.
type guess struct {
	site     *site
	shortcut shortcut
	// features are what sets the page apart. One that no checked page has had is a reason to check this one.
	features []string
}

// Visit loads a page, by a shortcut if there is evidence for one, and calls read with it. It returns
// once the reading can be trusted: if a shortcut turns out wrong, read is called again on a full load,
// and only its last call counts.
func (l crawlLoader) Visit(ctx context.Context, request *extract.Request, terms visit.Terms, read func(*Page) error) error {
	return despiteLostBrowsers(func() error {
		p := l.newPage(request, terms.Guard, l.folder)
		p.turn = terms.Turn
		defer p.closeTabs()
		err := p.visit(ctx, terms.Slot, read)
		if p.lost {
			return visit.ErrBrowserLost
		}
		return err
	})
}

func (p *Page) visit(ctx context.Context, slot visit.Slot, read func(*Page) error) error {
	needsRendering, err := p.fetch(ctx)
	switch {
	case err != nil:
		return err
	case !needsRendering:
		return read(p)
	case slot == nil || p.document == nil || browserFlag(p.loader.options.Browser) != "" || p.StatusCode() >= 400:
		return p.readInFull(ctx, read)
	}
	site := p.loader.sites.of(p.plan.URL)
	p.plan.Shell = fmt.Sprintf("%s %d %x %x", weburl.Origin(p.plan.URL), p.StatusCode(), sha256.Sum256(p.plan.Document.Body), p.activity.Scripts)

	state, trial, err := p.awaitStanding(ctx, site)
	switch {
	case err != nil:
		return err
	case state == onTrial:
		return p.readOnTrial(ctx, site, trial, read)
	case state == proven:
		p.guess = &guess{site, shortcut{way: viaHTTP}, p.activity.Mounts}
	default:
		if err := p.renderCheaply(ctx, site); err != nil {
			return err
		}
	}
	if p.guess == nil {
		return read(p)
	}
	return p.readGuess(ctx, slot, read)
}

func (p *Page) readInFull(ctx context.Context, read func(*Page) error) error {
	p.guess, p.reading, p.warnings = nil, nil, nil
	if err := p.render(ctx, p.plan); err != nil {
		return err
	}
	return read(p)
}

// awaitStanding says whether plain HTTP does for the page. While enough of its kind are on trial, it waits for them.
func (p *Page) awaitStanding(ctx context.Context, site *site) (standing, *trial, error) {
	if p.activity.Embeds {
		return unfit, nil, nil
	}
	for {
		state, trial, done := site.standingOf(template{p.activity.Scripts, shapeOf(p.plan.URL), p.label}, p.plan.Shell)
		if state != pending {
			return state, trial, nil
		}
		select {
		case <-done:
		case <-ctx.Done():
			return unfit, nil, context.Cause(ctx)
		}
	}
}

// readOnTrial reads a full load, and sees whether the plain HTML would have given the same.
func (p *Page) readOnTrial(ctx context.Context, site *site, trial *trial, read func(*Page) error) error {
	agreed := false
	defer func() { site.endTrial(trial, p, p.plan.Shell, agreed) }()
	if err := p.renderAndLearn(ctx, site); err != nil {
		return err
	}
	if err := p.startReading(ctx); err != nil {
		return err
	}
	if err := read(p); err != nil {
		return err
	}
	if p.reading != nil && !p.reading.isBlank() && !p.report.Navigated {
		plain := &Page{loader: p.loader, mount: p.mount, plan: p.plan, document: p.document}
		defer plain.closeTabs()
		agreed, _ = p.reading.agreesWith(ctx, plain) // what can't be compared is no evidence
	}
	return nil
}

// renderAndLearn loads the page in full, and adds what it shows to the site's evidence.
func (p *Page) renderAndLearn(ctx context.Context, site *site) error {
	plan := p.plan
	plan.Learn = true
	if err := p.render(ctx, plan); err != nil {
		return err
	}
	site.learn(p.report)
	content, err := p.Content(ctx)
	site.noteTitle(content.Title)
	return err
}

// renderCheaply uses the browser's shortcuts, and sets p.guess if it took one.
func (p *Page) renderCheaply(ctx context.Context, site *site) error {
	plan := p.plan
	site.planFor(&plan, p.isGet())
	if err := p.render(ctx, plan); err != nil {
		return err
	}
	content, err := p.Content(ctx)
	if err != nil {
		return err
	}
	if tried := p.report.Moved || p.report.MoveFailed; tried && !site.judgeMove(p.report, plan.ByClick, content.Title) && p.report.Moved {
		return p.renderAndLearn(ctx, site)
	}
	site.learn(p.report)
	// A timer that draws may draw otherwise when it has had its time.
	if len(p.report.Misjudged) > 0 {
		return p.renderAndLearn(ctx, site)
	}
	if p.report.Moved || len(plan.Skip) > 0 {
		p.guess = &guess{site, shortcut{way: p.rendered, byClick: p.report.Moved && plan.ByClick, brief: len(plan.Skip) > 0}, p.report.Survivors}
	} else {
		site.noteTitle(content.Title)
	}
	return nil
}

// readGuess reads the guess, and returns when a full load of this page or of a sample has agreed.
func (p *Page) readGuess(ctx context.Context, slot visit.Slot, read func(*Page) error) error {
	g := p.guess
	err := p.startReading(ctx)
	if err == nil {
		err = read(p)
	}
	if err == nil && p.guess != nil {
		err = p.checkIfNovel(ctx)
	}
	switch {
	case p.lost || ctx.Err() != nil:
		return errors.Join(err, context.Cause(ctx))
	case p.refuted || err != nil && p.guess != nil:
		// The reader may have failed for want of what the shortcut missed.
		return p.readInFull(ctx, read)
	case p.guess == nil:
		return err
	}
	if p.loader.sites.samples.await(ctx, p, slot) && g.site.allows(g.shortcut) {
		return nil
	}
	if err := slot.Acquire(ctx); err != nil {
		return err
	}
	return p.readInFull(ctx, read)
}

func (p *Page) checkIfNovel(ctx context.Context) error {
	site := p.guess.site
	site.checking.RLock()
	defer site.checking.RUnlock()
	// Blank pages agree by accident, so they are evidence of nothing, and no sample speaks for them.
	if p.reading.isBlank() || site.wantsCheck(p.guess) {
		return p.check(ctx)
	}
	return nil
}

// check loads a guessed page in full, and compares what has been read from the guess.
func (p *Page) check(ctx context.Context) error {
	g, guessed := p.guess, p.reading
	if err := p.renderAndLearn(ctx, g.site); err != nil {
		return err
	}
	agreed, err := guessed.agreesWith(ctx, p)
	if err != nil {
		return err
	}
	if !agreed {
		g.site.drop(g.shortcut)
	}
	p.guess, p.reading, p.refuted = nil, nil, !agreed
	return nil
}
