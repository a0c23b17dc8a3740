package interact

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// LoginHint is the advice for a page with a password field.
const LoginHint = "the page has a login form: sign in with browser.Login, then give its file as Identity.StorageState"

// probeLimit limits the trial scroll, which only serves a hint.
const probeLimit = 1500 * time.Millisecond

// Hints returns advice if the page looks as if it has more links than it gave, naming the
// option to try. It scrolls the page to see whether that draws more, so call it last.
func (p *Page) Hints(ctx context.Context) ([]string, error) {
	spec := p.Spec
	var signs struct {
		MoreButton       string
		LoginForm        bool
		ScriptedControls bool
	}
	err := p.Read(ctx, func(ctx context.Context) error { return p.Tab.Ask(ctx, p.Tab.MainFrame(), &signs, "signs") })
	if err != nil || p.Inert || !p.Report.IsPage {
		return nil, err
	}
	var hints []string
	if signs.LoginForm {
		hints = append(hints, LoginHint)
	}
	if signs.MoreButton != "" && spec.Click == nil && !spec.Explore {
		hints = append(hints, fmt.Sprintf("the page has a %q button: try Options.Click %q", signs.MoreButton, "text="+signs.MoreButton))
	} else if signs.ScriptedControls && !signs.LoginForm && !spec.Explore {
		hints = append(hints, "the page has controls but no links: try Options.Explore")
	}
	if !spec.Scroll && !p.clicked && p.growsOnScroll(ctx) {
		hints = append(hints, "the page draws more links when it is scrolled: try Options.Scroll")
	}
	return hints, nil
}

// growsOnScroll reports false if it can't tell in time.
func (p *Page) growsOnScroll(ctx context.Context) bool {
	restoring, stop := context.WithTimeout(ctx, p.Spec.Timeout)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	t, wasDrawn := p.Tab, !p.Tab.Undrawn
	// The app is no longer as a load leaves it, so no other route is read from it.
	p.scrolled, t.App = true, ""
	p.Changed()
	var grew bool
	err := t.SetDrawn(ctx, true)
	if err == nil {
		err = t.Ask(ctx, t.MainFrame(), &grew, "growsOnScroll", probeLimit.Milliseconds()*4/5)
	}
	return errors.Join(err, t.SetDrawn(restoring, wasDrawn)) == nil && grew
}
