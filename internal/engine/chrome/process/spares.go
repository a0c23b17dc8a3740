package process

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/yoink-browser/yoink/internal/web/identity"
)

// sparePause follows a failure to make a spare.
const sparePause = 200 * time.Millisecond

// Spares are contexts that no visitor has had, each with a blank tab whose process has started.
type spares struct {
	proxy string
	ready chan *Context
}

// KeepSpares keeps n contexts ready until Close, for visitors with no special Needs and with id's proxy, which must be a
// single one with no login. They also keep a browser running, and replace one that has died. It returns once the first is made.
func (m *Manager) KeepSpares(ctx context.Context, n int, id *identity.Identity) error {
	proxy, err := proxyAddress(m.life, id, m.RemoteURL != "")
	if err != nil {
		return err
	}
	first, err := m.newSpare(ctx, id)
	if err != nil {
		return err
	}
	s := &spares{proxy, make(chan *Context)}
	m.spares.Store(s)
	for range n {
		go m.supply(s, id, first)
		first = nil
	}
	return nil
}

// supply offers one spare after another, starting with c unless that is nil.
func (m *Manager) supply(s *spares, id *identity.Identity, c *Context) {
	for err := error(nil); m.life.Err() == nil; c = nil {
		if c == nil {
			if c, err = m.newSpare(m.life, id); err != nil {
				_ = Pause(m.life, sparePause) // a visitor that finds no spare meets the error itself
				continue
			}
		}
		select {
		case s.ready <- c:
		case <-c.Life.Done():
		}
	}
}

func (m *Manager) newSpare(ctx context.Context, id *identity.Identity) (*Context, error) {
	c, err := m.newContext(ctx, m.life, Needs{}, id)
	if err != nil || c.FirstTab != "" {
		return c, err
	}
	ctx, cancel := context.WithTimeout(c.Life, AnswerTimeout)
	defer cancel()
	created, err := cdp.Call(ctx, c.Session, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", BrowserContextID: c.ID, NewWindow: new(true)})
	if c.FirstTab = created.TargetID; err != nil {
		defer c.end()
		return nil, c.Blame(err)
	}
	return c, nil
}

// take returns a spare that suits the visitor and ends with life, or nil if none is ready.
func (s *spares) take(life context.Context, needs Needs, id *identity.Identity) *Context {
	if s == nil || needs != (Needs{}) || id.Proxy == nil || id.Proxy.String() != s.proxy || id.Proxies.HasSeveral() {
		return nil
	}
	for {
		select {
		case c := <-s.ready:
			if c.process.count(new(int)) {
				context.AfterFunc(life, c.end)
				return c
			}
			c.end() // its process is dead, or has done its share
		default:
			return nil
		}
	}
}
