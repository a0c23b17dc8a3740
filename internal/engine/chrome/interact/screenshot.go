package interact

import (
	"context"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/selectors"
)

const (
	// maxScreenshotSide is the most that Chromium can draw in one piece, in pixels.
	maxScreenshotSide = 16384
	imageLoadLimit    = 3 * time.Second
)

// Screenshot is browser.Page's.
func (p *Page) Screenshot(ctx context.Context, selector *selectors.Selector, attribute string, kept []string) (png []byte, err error) {
	t := p.Tab
	p.Spoiled = true
	if p.scrolled {
		if _, err := p.jump(ctx, false); err != nil {
			return nil, err
		}
	}
	err = p.Read(ctx, func(ctx context.Context) error {
		if err := t.SetDrawn(ctx, true); err != nil {
			return err
		}
		unplaced := append([]string{}, kept...)
		err := t.EachFrame(func(f *tab.Frame) error {
			if err := t.Ask(ctx, f, nil, "loadImages", imageLoadLimit.Milliseconds()); err != nil {
				return err
			}
			return t.Ask(ctx, f, &unplaced, "outline", selector, attribute, unplaced)
		})
		if err != nil {
			return err
		}
		var cut bool
		if png, cut, err = t.Capture(ctx, maxScreenshotSide); cut {
			p.Note("the screenshot is cut off at 16,384 pixels")
		}
		return err
	})
	return png, err
}
