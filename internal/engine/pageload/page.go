package pageload

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/engine/chrome/interact"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/internal/page/gather"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/selectors"
)

var errNoBrowser = errors.New("this needs a browser, and Options.Render never allows none")

// A Page is a loaded page, whichever way it came. It belongs to one goroutine at a time. load.Page documents its methods.
type Page struct {
	loader *Loader
	mount  *folder.Server
	// plan has the document, if plain HTTP fetched it.
	plan  live.Plan
	saved bool

	// document is nil if the browser fetched the page, or if the response was no page.
	document *selectors.Document
	activity content.Activity
	// live is set if the page is rendered. inert shows document for selectors that need a browser.
	live, inert *interact.Page
	content     *content.Content
	// passed has the states that KeepPassed has seen.
	passed gather.Frames
	// firstTextLength is from before any scrolling or clicking.
	firstTextLength int
	warnings        []string
	// lost is set if the browser died under the page, whatever the reader made of the error.
	lost bool

	site *shortcut.Site
	// trial is set if the page is evidence for its template, and guess while its shortcut has yet to be checked.
	trial    *shortcut.Template
	guess    *shortcut.Guess
	features shortcut.Features
	// moveInputs has the addresses on its site that a moved page has read.
	moveInputs []string
	// snapshot, if it is set, notes what is read, for comparing with another way of loading the page.
	snapshot *Snapshot
	// refuted is set when a full load has shown that what was read from the guess is wrong.
	refuted bool
}

func (p *Page) URL() string {
	url := p.plan.URL
	if p.live != nil {
		// A plain fragment that the page adds by itself only tracks its scrolling, and differs from load to load.
		fragment, added := strings.CutPrefix(p.live.URL, url+"#")
		if !added || strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!") {
			url = p.live.URL
		}
	}
	return p.mount.Published(url)
}

// IsStatic reports whether the response alone decides what the page says, so that an unchanged one proves an unchanged page.
func (p *Page) IsStatic() bool { return p.live == nil && !p.activity.Runs }

// Spec returns what is asked of the page.
func (p *Page) Spec() live.Spec { return p.plan.Spec }

// Response returns the status and headers.
func (p *Page) Response() *fetch.Exchange {
	if p.live != nil {
		return &p.live.Report.Response
	}
	return p.plan.Document
}

func (p *Page) IsHTML() bool {
	if p.live != nil {
		return p.live.Report.IsPage
	}
	return len(p.plan.Document.Body) > 0
}

func (p *Page) Rendered() shortcut.Way {
	switch {
	case p.live == nil:
		return shortcut.HTTP
	case p.live.Report.Moved:
		return shortcut.InApp
	}
	return shortcut.Load
}

func (p *Page) Incomplete() bool {
	return p.cut() != nil || p.live != nil && (p.live.Incomplete() || len(p.live.Navigation.Progress().Faults) > 0)
}

func (p *Page) Warnings() (warnings []string) {
	if cut := p.cut(); cut != nil {
		warnings = []string{cut.Error() + ", so links may be missing"}
	}
	if p.live != nil {
		warnings = append(warnings, p.live.Warnings()...)
	}
	return append(warnings, p.warnings...)
}

// Unfold does the scrolling and clicking that the spec asks for, unless a selection has. What is read next shows the page after that.
func (p *Page) Unfold(ctx context.Context) error {
	if p.live == nil {
		return nil
	}
	changed, err := p.live.Unfold(ctx)
	if changed {
		p.content = nil
	}
	return p.note(err)
}

// HasSignInForm reports whether the page asks for one password, and not for a new one.
func (p *Page) HasSignInForm(ctx context.Context) bool {
	count := 0
	for _, err := range p.matches(ctx, passwordFields, "", nil) {
		if count++; err != nil {
			return false
		}
	}
	return count == 1
}

var passwordFields, _ = selectors.Parse(`input[type="password" i]:not([autocomplete="new-password"])`) // it is valid

func (p *Page) Content(ctx context.Context) (read content.Content, err error) {
	switch {
	case p.content != nil:
		return *p.content, nil
	case p.live != nil:
		if read, err = p.live.Content(ctx); err != nil {
			return read, p.note(err)
		}
	case p.document != nil:
		read = content.Read(p.document.Root())
	}
	p.content, p.firstTextLength = &read, cmp.Or(p.firstTextLength, len(read.Text))
	return read, nil
}

// FramedText is live.Page's.
func (p *Page) FramedText(ctx context.Context) (string, error) {
	if p.live == nil {
		return "", nil
	}
	text, err := p.live.FramedText(ctx)
	return text, p.note(err)
}

func (p *Page) HTML(ctx context.Context) (string, error) {
	if p.live != nil {
		markup, err := p.live.HTML(ctx)
		return markup, p.note(err)
	}
	if p.document == nil {
		return "", nil
	}
	// The tree that selectors use lacks what is in templates.
	return content.Serialize(p.plan.Document.Body, p.document.Encoding())
}

func (p *Page) Tab(ctx context.Context) (context.Context, error) {
	if err := p.loadInFull(ctx); err != nil {
		return nil, err
	}
	// The page can now be changed in ways that no other loading of it would repeat.
	p.snapshot = nil
	return cmp.Or(p.live, p.inert).Lend(), nil
}

func (p *Page) Screenshot(ctx context.Context, selector *selectors.Selector, attribute string, kept []string) ([]byte, error) {
	if !p.IsHTML() {
		return nil, errors.New("the response is not a page, so there is nothing to show")
	}
	if err := p.loadInFull(ctx); err != nil {
		return nil, err
	}
	return cmp.Or(p.live, p.inert).Screenshot(ctx, selector, attribute, kept)
}

// mostHinted is how many rendered pages of a long list are looked at for hints. A look costs as much as a load.
const mostHinted = 3

// IsWorthHints reports whether the page is among the first of the run, or needs no browser for its hints.
func (p *Page) IsWorthHints() bool { return p.live == nil || p.loader.hinted.Add(1) <= mostHinted }

func (p *Page) Hints(ctx context.Context) ([]string, error) {
	if p.live != nil {
		hints, err := p.live.Hints(ctx)
		return hints, p.note(err)
	}
	if p.document != nil && !p.saved && content.HasLoginForm(p.document.Root()) {
		return []string{interact.LoginHint}, nil
	}
	return nil, nil
}

// loadInFull leaves the page with a tab: a live one, or for a saved page an inert one.
func (p *Page) loadInFull(ctx context.Context) error {
	switch {
	case p.saved:
		return p.showInert(ctx)
	case p.loader.render == Never:
		return errNoBrowser
	case p.guess != nil:
		return p.check(ctx)
	case p.live == nil:
		return p.note(p.render(ctx, p.plan))
	}
	return nil
}

func (p *Page) note(err error) error {
	p.lost = p.lost || errors.Is(err, process.ErrLost)
	return err
}

func (p *Page) Close() {
	for _, shown := range []*interact.Page{p.live, p.inert} {
		if shown != nil {
			shown.Close()
		}
	}
}

// ReferrerPolicy returns what the page's headers and meta elements ask for, or "" for a browser's default.
func (p *Page) ReferrerPolicy(ctx context.Context) string {
	values := slices.Clone(p.Response().Header.Values("Referrer-Policy"))
	read, _ := p.Content(ctx) // a page that can't be read has no links
	for _, meta := range read.Meta {
		if strings.EqualFold(meta[0], "referrer") {
			values = append(values, meta[1])
		}
	}
	return fetch.ReferrerPolicy(values)
}

// PlainContent returns what a rendered page's HTML says before any script has run, if it has that at hand.
func (p *Page) PlainContent() (read content.Content, found bool) {
	if p.live == nil || p.plan.Document == nil || p.document == nil && p.parse() != nil {
		return read, false
	}
	return content.Read(p.document.Root()), true
}
