package live

import (
	"context"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// FramedText returns the main text of the frames that come from the page's own site.
func (p *Page) FramedText(ctx context.Context) (string, error) {
	if len(p.Tab.ReadableFrames()) == 1 {
		return "", nil
	}
	var texts []string
	err := p.Read(ctx, func(ctx context.Context) error {
		texts = nil
		return p.Tab.EachFrame(func(f *tab.Frame) error {
			if f.ID == p.Tab.ID {
				return nil
			}
			var read struct{ URL, Main string }
			err := p.Tab.Ask(ctx, f, &read, "mainText")
			if read.Main != "" && weburl.IsHTTP(read.URL) && weburl.Site(read.URL) == weburl.Site(p.URL) {
				texts = append(texts, read.Main)
			}
			return err
		})
	})
	slices.Sort(texts) // frames come in no fixed order
	return strings.Join(texts, " "), err
}

// References returns those of each frame as it is now, the main frame's first.
func (p *Page) References(ctx context.Context) (frames []content.References, err error) {
	err = p.Read(ctx, func(ctx context.Context) error {
		frames = nil
		return p.Tab.EachFrame(func(f *tab.Frame) error {
			var found content.References
			err := p.AskCached(ctx, f, &found, "references")
			if err == nil {
				frames = append(frames, found)
			}
			return err
		})
	})
	return frames, err
}
