package tab

import (
	"context"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
)

// Drawing a page costs about as much as running it, and most pages never notice whether they are drawn.
// So a tab starts minimized, while js/page/document.js tells its pages that they are visible. It is
// restored when a page waits for an observer or an animation, or when we need a frame.

// Minimize stops drawing the tab, where that is safe: only our own headless browser has the switches that keep a
// hidden page's timers running.
func (t *Tab) Minimize(ctx context.Context) {
	if s := t.group.settings; !s.Remote && !s.Images && !s.Explore {
		_ = t.SetDrawn(ctx, false) // a browser that can't minimize is only slower
	}
}

// SetDrawn restores or minimizes the tab.
func (t *Tab) SetDrawn(ctx context.Context, drawn bool) error {
	if t.Undrawn != drawn {
		return nil
	}
	session := t.group.Session
	window, err := cdp.Call(ctx, session, cdpbrowser.GetWindowForTarget, cdpbrowser.GetWindowForTargetParams{TargetID: target.ID(t.ID)})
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
	t.Undrawn = !drawn
	return nil
}

// Capture returns a PNG of the whole page, and whether it had to be cut off at mostSide pixels.
func (t *Tab) Capture(ctx context.Context, mostSide float64) (png []byte, cut bool, err error) {
	metrics, err := call(ctx, t.root, page.GetLayoutMetrics, cdp.Empty{})
	if err != nil {
		return nil, false, err
	}
	size := metrics.CSSContentSize
	shot, err := call(ctx, t.root, page.CaptureScreenshot, page.CaptureScreenshotParams{
		Format: "png", CaptureBeyondViewport: new(true),
		Clip: &page.Viewport{Width: min(size.Width, mostSide), Height: min(size.Height, mostSide), Scale: 1},
	})
	return shot.Data, max(size.Width, size.Height) > mostSide, err
}
