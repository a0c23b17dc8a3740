package pageload

import (
	"context"

	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/shortcut"
)

// A Verdict says what a reading of a page is worth.
type Verdict struct {
	// Hold is set if the reading waits for a sample.
	Hold *Hold
	// Redo is set if a shortcut has proved wrong. The page is to be visited again, in full, with this document.
	Redo *fetch.Exchange
}

// Conclude takes how the reading of a page from Open ended. With a zero Verdict, that reading and its error stand.
func (p *Page) Conclude(ctx context.Context, err error) (Verdict, error) {
	if p.trial != nil {
		p.endTrial(p.judgeTrial(ctx, err))
	}
	p.noteWorking()
	if guess := p.guess; err == nil && guess != nil {
		if check := guess.BeginCheck(p.features, p.snapshot.isBlank()); check != nil {
			err = p.compare(ctx, check.Foreseen)
			guess.EndCheck(check, err == nil && !p.refuted)
		}
	}
	switch {
	case p.lost:
		return Verdict{}, process.ErrLost
	case p.refuted || err != nil && p.guess != nil:
		// The reader may have failed for want of what the shortcut missed.
		return Verdict{Redo: p.plan.Document}, nil
	case p.guess != nil:
		return Verdict{Hold: &Hold{Document: p.plan.Document, Guess: *p.guess, Snapshot: p.snapshot, app: p.plan.App, moveInputs: p.moveInputs}}, nil
	}
	return Verdict{}, err
}

// judgeTrial compares a full load with the page's plain HTML.
func (p *Page) judgeTrial(ctx context.Context, readErr error) shortcut.Trial {
	if p.lost || p.Fault() != nil {
		return shortcut.Trial{Finding: shortcut.Inconclusive}
	}
	differed := shortcut.Trial{Finding: shortcut.Differed}
	if readErr != nil || p.snapshot == nil || p.snapshot.isBlank() || p.live.Report.Navigated || p.fetchedData() {
		return differed
	}
	plain := &Page{loader: p.loader, mount: p.mount, plan: p.plan}
	defer plain.Close()
	if plain.parse() != nil {
		return differed
	}
	labels := p.drawnLabels(ctx)
	plain.relabel(ctx, labels)
	if agreed, _ := p.snapshot.agreesWith(ctx, plain, ""); !agreed { // what can't be compared is no evidence
		return differed
	}
	return shortcut.Trial{Finding: shortcut.Agreed, Features: p.plainFeatures(ctx, labels), Inputs: p.otherInputs(), Labels: labels}
}

func (p *Page) endTrial(result shortcut.Trial) {
	if p.trial != nil {
		p.site.EndTrial(*p.trial, p.shell(), result)
	}
}

// Check loads a held page in full, and reports whether that agrees with its Snapshot.
func (l *Loader) Check(ctx context.Context, v Visit, hold *Hold) bool {
	p := l.newPage(v, l.folder)
	defer p.Close()
	p.plan.URL, p.plan.Document, p.plan.App = hold.Document.URL, hold.Document, hold.app
	p.site, p.guess, p.snapshot, p.moveInputs = hold.Guess.Site, &hold.Guess, hold.Snapshot, hold.moveInputs
	return p.check(ctx) == nil && !p.refuted
}

// check loads a guessed page in full, and compares what has been read from the guess.
func (p *Page) check(ctx context.Context) error { return p.compare(ctx, false) }

// compare is check. With foreseen, a disagreement leaves the shortcut to the other pages.
func (p *Page) compare(ctx context.Context, foreseen bool) error {
	agreed, err := p.loadAgrees(ctx, "")
	// A second load shows what differs from load to load anyway. And one answer that was wrong must not end a shortcut.
	if err == nil && !agreed && p.Fault() == nil {
		first, _ := p.Content(ctx) // it has just been read
		agreed, err = p.loadAgrees(ctx, first.Text)
	}
	if err != nil {
		return p.note(err)
	}
	// A full load that lacks a request shows nothing about the shortcut.
	if p.Fault() != nil {
		agreed = false
	} else if !agreed && !foreseen {
		p.guess.Refute()
	}
	if agreed {
		p.guess.Confirm()
		p.site.NoteInputs(p.ownInputs())
	}
	p.guess, p.snapshot, p.refuted = nil, nil, !agreed
	return nil
}

// loadAgrees reports whether a full load gives the guess's Snapshot, from no more inputs than the guess had.
func (p *Page) loadAgrees(ctx context.Context, earlierText string) (bool, error) {
	if err := p.renderAndLearn(ctx); err != nil {
		return false, err
	}
	if p.guess.Way == shortcut.HTTP && p.fetchedData() || p.guess.Way == shortcut.InApp && p.site.MoveLacksInput(p.moveInputs, p.ownInputs()) {
		return false, nil
	}
	return p.snapshot.agreesWith(ctx, p, earlierText)
}
