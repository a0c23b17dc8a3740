package tab

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
)

// idleGrace is how long a finished page may run on. In a busy crawl its tab has the next page by then.
const idleGrace = 250 * time.Millisecond

// silence stops an idle tab's page from making requests. An app is only cut off, so that it can still be moved.
func (t *Tab) silence() error {
	ctx, cancel := context.WithTimeout(t.life, 2*time.Second)
	defer cancel()
	// Workers and other sites' frames have sessions of their own, which the block would not reach.
	for range t.root.children.Range {
		t.App = ""
	}
	if t.App == "" {
		return send(ctx, t.root, page.Navigate, page.NavigateParams{URL: "about:blank"})
	}
	t.mu.Lock()
	t.blocked = true
	t.mu.Unlock()
	return t.block(ctx, "*")
}

// wake undoes silence. An app whose request was blocked meanwhile may show an error, and is not moved again.
func (t *Tab) wake(ctx context.Context) {
	t.mu.Lock()
	blocked := t.blocked
	t.mu.Unlock()
	if !blocked {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, process.AnswerTimeout)
	defer cancel()
	if t.block(ctx) != nil {
		t.Close() // the page gets a new one
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.disturbed {
		t.App = ""
	}
	t.blocked, t.disturbed = false, false
}

func (t *Tab) block(ctx context.Context, patterns ...string) error {
	return t.root.conn.Call(ctx, network.SetBlockedURLs.Method, map[string][]string{"urls": append([]string{}, patterns...)}, nil)
}
