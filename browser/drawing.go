package browser

import (
	"context"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
)

// Drawing a page costs about as much as running it, and most pages never notice whether they are drawn.
// So a tab starts minimized, while js/page/document.js tells its pages that they are visible. It is
// restored, for good, when a page waits for an animation frame or an observer, or when we need one.

// startsUndrawn reports whether new tabs are minimized. Only our own headless browser has the switches
// that keep a hidden page's timers running.
func (s *settings) startsUndrawn() bool {
	return s.RemoteURL == "" && !s.Images && !s.Explore && s.click == nil
}

func (t *tab) setDrawn(ctx context.Context, drawn bool) error {
	if t.undrawn != drawn {
		return nil
	}
	session := t.chromium.session
	window, err := cdp.Call(ctx, session, cdpbrowser.GetWindowForTarget, cdpbrowser.GetWindowForTargetParams{TargetID: target.ID(t.id)})
	if err != nil {
		return err
	}
	bounds := &cdpbrowser.Bounds{WindowState: "minimized"}
	if drawn {
		bounds.WindowState = "normal"
	}
	if _, err := cdp.Call(ctx, session, cdpbrowser.SetWindowBounds, cdpbrowser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: bounds}); err != nil {
		return err
	}
	t.undrawn = !drawn
	return nil
}
