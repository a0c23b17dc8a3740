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
	group *tab.Group
}

// New returns a Browser that starts with its first page. If it owns the processes, its Close stops them.
func New(config Config, processes *process.Manager, owns bool) *Browser {
	b := &Browser{config: config, processes: processes, needs: process.Needs{Images: config.Images, Insecure: config.Identity.Insecure}}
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

// Processes returns the Manager, for another Browser to share.
func (b *Browser) Processes() *process.Manager { return b.processes }

// Start starts Chromium, unless it is running.
func (b *Browser) Start(ctx context.Context) error {
	group, err := b.enter(ctx, false)
	if err == nil {
		group.Leave()
	}
	return err
}

// Open returns the page when it is ready.
func (b *Browser) Open(ctx context.Context, plan live.Plan) (*interact.Page, error) {
	group, err := b.enter(ctx, plan.Document != nil && plan.Document.Private && b.processes.RemoteURL == "")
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
// From the first private page on, the visitor's pages go to a process that allows those.
func (b *Browser) enter(ctx context.Context, privatePage bool) (*tab.Group, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.life.Err() != nil {
		return nil, errors.New("the browser is closed")
	}
	if b.group != nil {
		if (b.needs.PrivatePages || !privatePage) && b.group.Enter() {
			return b.group, nil
		}
		b.group.Leave()
	}
	b.group, b.needs.PrivatePages = nil, b.needs.PrivatePages || privatePage
	if b.group = b.takeSpare(ctx); b.group != nil {
		return b.group, nil
	}
	c, err := b.processes.NewContext(ctx, b.life, b.needs, b.config.Identity)
	if err != nil {
		return nil, err
	}
	b.group = tab.NewGroup(c, tab.Settings{Identity: b.config.Identity, Images: b.config.Images, Explore: b.config.Spec.Explore, Remote: b.processes.RemoteURL != ""})
	if !b.group.Enter() {
		return nil, process.ErrLost
	}
	return b.group, nil
}

// Close closes every page of this visitor.
func (b *Browser) Close() { b.end() }
