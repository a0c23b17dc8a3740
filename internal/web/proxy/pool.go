// Package proxy sends each host's traffic through one of a run's proxies, and moves the host when that one is dead.
package proxy

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	// mostHosts bounds the hosts whose proxies are remembered.
	mostHosts = 100_000
	// deadFor is how long a dead proxy gets no new hosts.
	deadFor = time.Minute
)

// A Pool has one proxy or more. It is safe for concurrent use.
type Pool struct {
	proxies []*upstream
	// variables is nil unless the proxies come from the environment.
	variables *variables
	logger    atomic.Pointer[slog.Logger]
	refusal   atomic.Pointer[RefusedError]
	timeout   atomic.Int64

	mu    sync.Mutex
	hosts *simplelru.LRU[string, int]
	// turn is the proxy that the next new host gets.
	turn int
}

type upstream struct {
	*url.URL
	pool *Pool
	// reads counts the times that the proxy has sent something.
	reads atomic.Int64
	// loggedIn is set once the proxy has accepted the login.
	loggedIn atomic.Bool
	// diedAt is guarded by the pool's mutex.
	diedAt time.Time
}

func newPool(proxies []*url.URL) *Pool {
	p := new(Pool)
	p.SetLogger(slog.New(slog.DiscardHandler))
	p.hosts, _ = simplelru.NewLRU[string, int](mostHosts, nil) // the size is positive
	for _, proxy := range proxies {
		p.proxies = append(p.proxies, &upstream{URL: proxy, pool: p})
	}
	return p
}

// SetLogger says who is told of each proxy that dies.
func (p *Pool) SetLogger(logger *slog.Logger) { p.logger.Store(logger) }

// HasSeveral reports whether a host has a choice. The pool may be nil.
func (p *Pool) HasSeveral() bool { return p != nil && p.variables == nil && len(p.proxies) > 1 }

// HasLogin reports whether any proxy comes with a user. The pool may be nil.
func (p *Pool) HasLogin() bool {
	return p != nil && slices.ContainsFunc(p.proxies, func(u *upstream) bool { return u.User != nil })
}

// Serves reports whether traffic to the target goes through a proxy. The pool may be nil.
func (p *Pool) Serves(target *url.URL) bool {
	if p == nil || p.variables == nil {
		return p != nil
	}
	chosen, _ := p.variables.proxyFor(target) // Parse has ruled its error out
	return chosen != nil
}

// Tunnel opens a connection to a target that the pool serves, and that has a port.
func (p *Pool) Tunnel(ctx context.Context, target *url.URL, insecure bool) (site net.Conn, err error) {
	err = p.use(ctx, target, true, func(u *upstream) (err error) {
		site, err = u.tunnel(ctx, target.Host, insecure)
		return err
	})
	return site, err
}

// A RefusedError means that a proxy has refused its user and password. No other proxy is tried, so that it gets mended.
type RefusedError struct{ proxy *url.URL }

func (e *RefusedError) Error() string {
	if e.proxy.User == nil {
		return fmt.Sprintf("the proxy %s asks for a login: write %s://USER:PASSWORD@%[1]s in Identity.Proxy", e.proxy.Host, e.proxy.Scheme)
	}
	return fmt.Sprintf("the proxy %s refused the login: check the user and password in Identity.Proxy", e.proxy.Host)
}

// Refusal returns the first RefusedError that any request has met, or nil. The pool may be nil.
func (p *Pool) Refusal() error {
	if p == nil || p.refusal.Load() == nil {
		return nil
	}
	return p.refusal.Load()
}

// NoteRefusal is for a browser that talks to the pool's only proxy by itself, and whose login has been refused.
func (p *Pool) NoteRefusal() { p.refusal.CompareAndSwap(nil, &RefusedError{p.proxies[0].URL}) }

// A deadError is the fault of the proxy, and not of the site behind it.
type deadError struct {
	proxy string
	err   error
	// sent is set if the request may have reached the site.
	sent bool
}

func (e *deadError) Error() string {
	return fmt.Sprintf("the proxy %s does not answer: %v", e.proxy, e.err)
}
func (e *deadError) Unwrap() error { return e.err }

// use calls try with the host's proxy, and with each next one while they are dead.
// What may have been sent is only tried again if it is repeatable.
func (p *Pool) use(ctx context.Context, target *url.URL, repeatable bool, try func(*upstream) error) (err error) {
	host := strings.ToLower(target.Hostname())
	for range p.proxies {
		index := p.assigned(target.Scheme, host)
		u := p.proxies[index]
		isSilent := u.watchSilence()
		if err = try(u); err != nil && ctx.Err() != nil && isSilent() {
			err = &deadError{proxy: u.Host, err: ErrSilent}
		}
		if refusal, is := errors.AsType[*RefusedError](err); is {
			p.refusal.CompareAndSwap(nil, refusal)
		}
		dead, is := errors.AsType[*deadError](err)
		if !is || !p.HasSeveral() {
			return err
		}
		if p.move(host, index, dead); dead.sent && !repeatable || ctx.Err() != nil {
			break
		}
	}
	return err
}

func (p *Pool) assigned(scheme, host string) int {
	if p.variables != nil {
		return p.variables.byScheme[scheme]
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	index, known := p.hosts.Get(host)
	if !known {
		index = p.firstAlive(p.turn)
		p.turn = index + 1
		p.hosts.Add(host, index)
	}
	return index
}

// firstAlive goes round from start, and returns that one if all are dead.
func (p *Pool) firstAlive(start int) int {
	for i := range p.proxies {
		if index := (start + i) % len(p.proxies); time.Since(p.proxies[index].diedAt) > deadFor {
			return index
		}
	}
	return start % len(p.proxies)
}

// move takes a host off a dead proxy, unless another request has done so.
func (p *Pool) move(host string, from int, cause error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.proxies[from].diedAt) > deadFor {
		p.logger.Load().Warn(fmt.Sprintf("%v. Its hosts move to the next", cause))
	}
	p.proxies[from].diedAt = time.Now()
	if index, _ := p.hosts.Get(host); index == from {
		p.hosts.Add(host, p.firstAlive(from+1))
	}
}
