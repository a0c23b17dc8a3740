package tab

import (
	"context"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/yoink-browser/yoink/internal/engine/chrome/scripts"
)

// A session carries commands to a tab, or to a frame that runs in a process of its own.
type session struct {
	conn interface {
		Call(ctx context.Context, method string, params, result any) error
	}
	// children holds a *session for each target.SessionID that this one relays.
	children sync.Map
	// withoutWebRTC is done before its first public document that no gateway guards.
	withoutWebRTC sync.Once
}

func call[P, R any](ctx context.Context, s *session, command cdp.Command[P, R], params P) (R, error) {
	var result R
	err := s.conn.Call(ctx, command.Method, params, &result)
	return result, err
}

func send[P, R any](ctx context.Context, s *session, command cdp.Command[P, R], params P) error {
	return s.conn.Call(ctx, command.Method, params, nil)
}

type command struct {
	method string
	params any
}

// setupCommands prepare a session for its first document.
func (t *Tab) setupCommands() []command {
	g := t.group
	id := g.settings.Identity
	return []command{
		{network.SetBypassServiceWorker.Method, network.SetBypassServiceWorkerParams{Bypass: t.bypassesServiceWorkers()}},
		{emulation.SetUserAgentOverride.Method, emulation.SetUserAgentOverrideParams{UserAgent: id.UserAgent, AcceptLanguage: id.Languages}},
		{page.AddScriptToEvaluateOnNewDocument.Method, page.AddScriptToEvaluateOnNewDocumentParams{Source: g.scripts.Agent, WorldName: scripts.AgentWorld}},
		{page.AddScriptToEvaluateOnNewDocument.Method, page.AddScriptToEvaluateOnNewDocumentParams{Source: g.scripts.Page}},
		{target.SetAutoAttach.Method, target.SetAutoAttachParams{
			AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(false), Filter: target.Filter{{Type: "iframe"}, {Type: "worker"}},
		}},
	}
}
