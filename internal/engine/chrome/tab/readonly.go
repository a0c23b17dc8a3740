package tab

import (
	"context"

	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// MakeReadOnly is Navigation.Explore for a tab that was not set up for exploring. The tab must not be used for another page.
func (t *Tab) MakeReadOnly(ctx context.Context, nav *Navigation) error {
	nav.Explore()
	// A mouse event waits for the next frame.
	if err := t.SetDrawn(ctx, true); err != nil {
		return err
	}
	return send(ctx, t.root, cdpfetch.Enable, t.interception(false, true))
}

// RefusedWrites counts the calls to the page's own host that exploring has stopped. The page may have wanted their answers.
func (nav *Navigation) RefusedWrites() int { return int(nav.refusedWrites.Load()) }

func (t *Tab) noteRefusal(nav *Navigation, paused *cdpfetch.EventRequestPaused) {
	t.mu.Lock()
	page := t.frames[0].url
	t.mu.Unlock()
	if paused.ResourceType != network.ResourceTypePing && weburl.Hostname(paused.Request.URL) == weburl.Hostname(page) {
		nav.refusedWrites.Add(1)
	}
}
