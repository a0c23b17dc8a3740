package interact

import (
	"context"

	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/page/markdown"
	"github.com/yoink-browser/yoink/selectors"
)

// Frames returns each frame as it is drawn, the main one first, with the matches of two selectors marked. Either may be nil.
// It first draws out the sections and the tabs' panels that the page holds back.
func (p *Page) Frames(ctx context.Context, content, without *selectors.Selector) ([]markdown.Frame, error) {
	frames, hasUnread, err := p.frames(ctx, content, without)
	if err != nil || !hasUnread || p.Inert || p.revealed {
		return frames, err
	}
	p.revealed = true
	if err := p.reveal(ctx, content, without); err != nil {
		return nil, err
	}
	frames, _, err = p.frames(ctx, content, without)
	return frames, err
}

func (p *Page) frames(ctx context.Context, content, without *selectors.Selector) (frames []markdown.Frame, hasUnread bool, err error) {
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
			frame := struct {
				markdown.Frame
				HasUnread bool
			}{Frame: markdown.Frame{ID: string(f.ID)}}
			err := ask(ctx, f, &frame, "tree", content, without)
			if err == nil {
				frames, hasUnread = append(frames, frame.Frame), hasUnread || f.ID == t.ID && frame.HasUnread
			}
			return err
		})
	})
	return frames, hasUnread, err
}

// CurrentFrames is Frames for the page as it is now.
func (p *Page) CurrentFrames(ctx context.Context, content, without *selectors.Selector) ([]markdown.Frame, error) {
	frames, _, err := p.frames(ctx, content, without)
	return frames, err
}
