package browser

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/yoink-browser/yoink/internal/visit"
)

// probePatience limits the trial scroll, which only serves a hint.
const probePatience = 1500 * time.Millisecond

// Hints returns advice if the page looks as if it has more links than it gave, naming the command's
// flag to try. It scrolls the page to see whether that draws more, so call it last.
func (p *Page) Hints(ctx context.Context) ([]string, error) {
	settings := p.chromium.settings
	var signs struct {
		MoreButton       string
		LoginForm        bool
		ScriptedControls bool
	}
	err := p.read(ctx, func(ctx context.Context) error { return p.tab.ask(ctx, p.tab.mainFrame(), &signs, "signs") })
	if err != nil || p.plan.Inert || !p.plan.Report.IsPage {
		return nil, err
	}
	var hints []string
	if signs.LoginForm {
		hints = append(hints, visit.LoginHint)
	}
	if signs.MoreButton != "" && settings.click == nil && !settings.Explore {
		hints = append(hints, fmt.Sprintf("the page has a %q button: try --click %q", signs.MoreButton, "text="+signs.MoreButton))
	} else if signs.ScriptedControls && !signs.LoginForm && !settings.Explore {
		hints = append(hints, "the page has controls but no links: try --explore")
	}
	if !settings.Scroll && !p.clicked && p.growsOnScroll(ctx) {
		hints = append(hints, "the page draws more links when it is scrolled: try --scroll")
	}
	return hints, nil
}

// growsOnScroll reports false if it can't tell in time.
func (p *Page) growsOnScroll(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	t, wasDrawn := p.tab, !p.tab.undrawn
	// The app is no longer as a load leaves it, so no other route is read from it.
	p.scrolled, t.shell, p.answers = true, "", nil
	var grew bool
	err := t.setDrawn(ctx, true)
	if err == nil {
		err = t.ask(ctx, t.mainFrame(), &grew, "growsOnScroll", probePatience.Milliseconds()*4/5)
	}
	return errors.Join(err, t.setDrawn(t.life, wasDrawn)) == nil && grew
}
