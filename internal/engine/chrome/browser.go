// Package chrome opens pages in Chromium as one identity. Each of its subpackages builds on those before it:
// process, scripts, tab, ready, live and interact.
package chrome

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/yoink-browser/yoink/internal/engine/chrome/interact"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/web/identity"
)

// Config is browser.Options, checked and parsed.
type Config struct {
	Identity *identity.Identity
	// Spec is for pages whose routes ask for nothing else.
	Spec            live.Spec
	Images, Headful bool
	// evidence is set by GatherEvidence.
	evidence bool
}

// A Browser is one visitor. Several can share the processes of one Manager. It is safe for concurrent use.
type Browser struct {
	config    Config
	processes *process.Manager
	life      context.Context
	end       func()
	spares    atomic.Pointer[spares]

	mu    sync.Mutex
	needs process.Needs
	// groups has one for the pages that are confined to public addresses, and one for the rest.
	groups map[bool]*tab.Group
}

// New returns a Browser that starts with its first page. If it owns the processes, its Close stops them.
func New(config Config, processes *process.Manager, owns bool) *Browser {
	b := &Browser{config: config, processes: processes, groups: map[bool]*tab.Group{}}
	b.needs = process.Needs{Images: config.Images, Insecure: config.Identity.Insecure}
	life, cancel := context.WithCancel(context.Background())
	b.life, b.end = life, func() {
		if cancel(); owns {
			processes.Close()
		}
	}
	return b
}

// Config returns what the browser was made with.
func (b *Browser) Config() Config { return b.config }

// GatherEvidence has pages report what shortcuts are judged by, which costs time. Call it before the first page.
func (b *Browser) GatherEvidence() { b.config.evidence = true }

// Processes returns the Manager, for another Browser to share.
func (b *Browser) Processes() *process.Manager { return b.processes }

// Start starts Chromium, unless it is running.
func (b *Browser) Start(ctx context.Context) error {
	group, err := b.enter(ctx, !b.config.Identity.Egress.AllowPrivate)
	if err == nil {
		group.Leave()
	}
	return err
}

// Open returns the page when it is ready.
func (b *Browser) Open(ctx context.Context, plan live.Plan) (*interact.Page, error) {
	dialer := b.config.Identity.Egress
	if plan.Document == nil {
		if err := plan.CheckHop(ctx, dialer, plan.Source, plan.URL); err != nil {
			return nil, err
		}
	}
	page, err := b.open(ctx, plan, b.confines(ctx, plan))
	if public, is := errors.AsType[*tab.PublicPageError](err); is {
		plan.URL, plan.Method, plan.Payload, plan.Headers, plan.Document = public.URL, "", "", nil, nil
		plan.App, plan.Mover = "", ""
		if page, err = b.open(ctx, plan, true); err == nil {
			page.Report.Navigated = true
		}
	}
	return page, err
}

func (b *Browser) confines(ctx context.Context, plan live.Plan) bool {
	dialer := b.config.Identity.Egress
	// An inert page makes no connection, and its address is not worth a lookup.
	if plan.Inert {
		return !dialer.AllowPrivate
	}
	return plan.IsConfined(ctx, dialer)
}

func (b *Browser) open(ctx context.Context, plan live.Plan, confined bool) (*interact.Page, error) {
	group, err := b.enter(ctx, confined)
	if err != nil {
		return nil, err
	}
	page, err := live.Open(ctx, group, plan)
	if err != nil {
		return nil, err
	}
	return &interact.Page{Page: page}, nil
}

// enter returns a group in a running process, which the caller must leave.
func (b *Browser) enter(ctx context.Context, confined bool) (*tab.Group, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.life.Err() != nil {
		return nil, errors.New("the browser is closed")
	}
	if group := b.groups[confined]; group != nil {
		if group.Enter() {
			return group, nil
		}
		group.Leave()
		delete(b.groups, confined)
	}
	b.needs.Intercepted = b.config.Identity.Egress.Intercept != nil
	if group := b.takeSpare(ctx); group != nil {
		b.groups[confined] = group
		return group, nil
	}
	c, err := b.processes.NewContext(ctx, b.life, b.needs, b.config.Identity, confined)
	if err != nil {
		return nil, err
	}
	settings := tab.Settings{
		Identity: b.config.Identity, Images: b.config.Images, Explore: b.config.Spec.Explore,
		Evidence: b.config.evidence, Remote: b.processes.RemoteURL != "",
	}
	b.groups[confined] = tab.NewGroup(c, settings)
	if !b.groups[confined].Enter() {
		return nil, process.ErrLost
	}
	return b.groups[confined], nil
}

// Close closes every page of this visitor.
func (b *Browser) Close() { b.end() }
