package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/yoink-browser/yoink/selectors"
)

const (
	// maxScreenshotSide is the most that Chromium can draw in one piece, in pixels.
	maxScreenshotSide = 16384
	imageLoadPatience = 3 * time.Second
)

// Screenshot returns a PNG of the whole page. Of the selector's matches, the first with each of the
// kept values is outlined in green, and the rest in dashed red. Set Options.Images to see images.
func (p *Page) Screenshot(ctx context.Context, selector *selectors.Selector, attribute string, kept []string) (png []byte, err error) {
	t := p.tab
	p.spoiled = true
	if p.scrolled {
		if _, err := p.jump(ctx, false); err != nil {
			return nil, err
		}
	}
	err = p.read(ctx, func(ctx context.Context) error {
		if err := t.setDrawn(ctx, true); err != nil {
			return err
		}
		unplaced := append([]string{}, kept...)
		err := t.eachFrame(func(f *frame) error {
			if err := t.ask(ctx, f, nil, "loadImages", imageLoadPatience.Milliseconds()); err != nil {
				return err
			}
			return t.ask(ctx, f, &unplaced, "outline", selector, attribute, unplaced)
		})
		if err != nil {
			return err
		}
		metrics, err := call(ctx, t.root, page.GetLayoutMetrics, cdp.Empty{})
		if err != nil {
			return err
		}
		size := metrics.CSSContentSize
		if max(size.Width, size.Height) > maxScreenshotSide {
			p.warnings = append(p.warnings, "the screenshot is cut off at 16,384 pixels")
		}
		shot, err := call(ctx, t.root, page.CaptureScreenshot, page.CaptureScreenshotParams{
			Format: "png", CaptureBeyondViewport: new(true),
			Clip: &page.Viewport{Width: min(size.Width, maxScreenshotSide), Height: min(size.Height, maxScreenshotSide), Scale: 1},
		})
		png = shot.Data
		return err
	})
	return png, err
}
