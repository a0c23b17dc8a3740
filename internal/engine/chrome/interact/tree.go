package interact

import (
	"context"

	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/page/markdown"
	"github.com/yoink-browser/yoink/selectors"
)

// Frames returns each frame as it is drawn, the main one first, with the matches of two selectors marked. Either may be nil.
func (p *Page) Frames(ctx context.Context, content, without *selectors.Selector) (frames []markdown.Frame, err error) {
	t := p.Tab
	err = p.Read(ctx, func(ctx context.Context) error {
		frames = nil
		ask := p.AskCached
		err := t.EachFrame(func(f *tab.Frame) error {
			if f.ID == t.ID {
				return nil
			}
			// An answer that came with the wait does not know where the frames belong.
			ask = t.Ask
			return t.NameOwner(ctx, f)
		})
		if err != nil {
			return err
		}
		return t.EachFrame(func(f *tab.Frame) error {
			frame := markdown.Frame{ID: string(f.ID)}
			err := ask(ctx, f, &frame, "tree", content, without)
			if err == nil {
				frames = append(frames, frame)
			}
			return err
		})
	})
	return frames, err
}
