package live

import (
	"context"

	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/web/content"
)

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
