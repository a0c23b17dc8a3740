package interact

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/selectors"
)

// mostComebacks is how often placeholders may turn up that were not there at first. An endless feed is for Options.Scroll.
const mostComebacks = 5

// reveal draws what the main frame holds back until it is scrolled to, or its tab is pressed.
func (p *Page) reveal(ctx context.Context, content, without *selectors.Selector) error {
	deadline := time.Now().Add(p.Spec.Timeout)
	p.Spoiled = true
	defer p.Changed()
	err := p.visitPlaceholders(ctx, deadline)
	if err == nil {
		err = p.pressTabs(ctx, deadline, content, without)
	}
	if errors.Is(err, errOutOfTime) {
		p.Warn("stopped scrolling and pressing tabs after %v (Options.Timeout), so the Markdown may lack a part", p.Spec.Timeout)
		return nil
	}
	return err
}

func (p *Page) askMain(ctx context.Context, result any, function string, args ...any) error {
	return p.Read(ctx, func(ctx context.Context) error { return p.Tab.Ask(ctx, p.Tab.MainFrame(), result, function, args...) })
}

func (p *Page) visitPlaceholders(ctx context.Context, deadline time.Time) error {
	for time.Now().Before(deadline) {
		var outcome string
		if err := p.askMain(ctx, &outcome, "visitPlaceholder", mostComebacks); err != nil {
			return err
		}
		if outcome == "endless" {
			p.Warn("the page goes on growing as it is scrolled, so the Markdown has only its start: Options.Scroll reads on")
		}
		if outcome != "moved" {
			return nil
		}
		if err := p.Read(ctx, func(ctx context.Context) error { return p.Settle(ctx, nil) }); err != nil {
			return err
		}
	}
	return errOutOfTime
}

// pressTabs keeps each tab's panel, and then selects the tabs that were selected at first.
func (p *Page) pressTabs(ctx context.Context, deadline time.Time, content, without *selectors.Selector) error {
	var tabs struct{ Undrawn, Selected []string }
	if err := p.askMain(ctx, &tabs, "undrawnTabs"); err != nil || len(tabs.Undrawn) == 0 {
		return err
	}
	// Nobody has asked for these clicks, so they must not leave the page or change the site.
	if err := p.Read(ctx, func(ctx context.Context) error { return p.Tab.MakeReadOnly(ctx, p.Navigation) }); err != nil {
		return err
	}
	home := p.URL
	defer func() { p.URL = home }()
	for i, name := range slices.Concat(tabs.Undrawn, tabs.Selected) {
		if time.Now().After(deadline) {
			return errOutOfTime
		}
		tab, refused := control{p.Tab.MainFrame(), name}, p.Navigation.RefusedWrites()
		pressed, err := p.pressTab(ctx, tab)
		if err != nil {
			return err
		}
		if weburl.Split(p.URL).Path != weburl.Split(home).Path {
			// The tabs are a menu of other pages.
			return p.Reload(ctx)
		}
		if i >= len(tabs.Undrawn) {
			continue
		}
		drawn := false
		if pressed && p.Navigation.RefusedWrites() == refused {
			err = p.askMain(ctx, &drawn, "keepPanel", name, content, without)
		}
		if err != nil {
			return err
		}
		if !drawn {
			p.Warn("the tab %.60q drew nothing, or only with a request that could change the site, so the Markdown lacks it", tab.label())
		}
	}
	return nil
}

func (p *Page) pressTab(ctx context.Context, tab control) (found bool, err error) {
	if err := p.askMain(ctx, &found, "offerTab", tab.name); err != nil || !found {
		return false, err
	}
	return true, p.click(ctx, tab)
}
