package tab

import (
	"context"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
)

// Click presses the mouse on the element that the frame's agent has offered under a name.
func (t *Tab) Click(ctx context.Context, f *Frame, name string) error {
	t.expectNavigation()
	element, s, err := t.evaluate(ctx, f, NewCall("aim", name))
	if err != nil {
		return err
	}
	var shape dom.GetContentQuadsResult
	if element.ObjectID != "" {
		if shape, err = call(ctx, s, dom.GetContentQuads, dom.GetContentQuadsParams{ObjectID: element.ObjectID}); err != nil {
			return staleOr(ctx, err)
		}
	}
	if len(shape.Quads) == 0 {
		err = t.Ask(ctx, f, nil, "press", name)
	} else {
		corners := shape.Quads[0]
		err = staleOr(ctx, clickAt(ctx, s, (corners[0]+corners[4])/2, (corners[1]+corners[5])/2))
	}
	if err != nil {
		return err
	}
	return t.Ask(ctx, f, nil, "clicked")
}

// expectNavigation comes before input. A pager of real links loads a document with each click, which is no redirect loop.
func (t *Tab) expectNavigation() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.navigation.hops, t.navigation.documents = 1, 1
	clear(t.repeats)
}

func clickAt(ctx context.Context, s *session, x, y float64) error {
	for _, event := range []input.DispatchMouseEventParams{
		{Type: "mouseMoved"},
		{Type: "mousePressed", Button: "left", Buttons: 1, ClickCount: 1},
		{Type: "mouseReleased", Button: "left", ClickCount: 1},
	} {
		event.X, event.Y = x, y
		if err := send(ctx, s, input.DispatchMouseEvent, event); err != nil {
			return err
		}
	}
	return nil
}
