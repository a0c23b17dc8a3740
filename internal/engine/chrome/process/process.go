// Package process starts Chromium or joins one that runs elsewhere, and replaces one that has died or grown old.
package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"github.com/yoink-browser/yoink/internal/web/identity"
)

const (
	startTimeout = 90 * time.Second
	// AnswerTimeout is how long the browser may take over a trivial command before it counts as frozen.
	AnswerTimeout = 10 * time.Second
	// pagesPerProcess is how many pages a process opens before a new one takes over, which bounds its slow leaks.
	pagesPerProcess = 5000
)

var (
	// ErrLost means that the browser died or froze. The page is not to blame.
	ErrLost   = errors.New("the browser was lost")
	errClosed = errors.New("the browser is closed")
)

// A StartError means that no browser can be had, so that no page that needs one will work.
type StartError struct {
	Err error
	// Passing is set if a browser has started before, so that the next one may too.
	Passing bool
}

func (e *StartError) Error() string { return e.Err.Error() }
func (e *StartError) Unwrap() error { return e.Err }

// Options say which browser to use. browser.Options documents them.
type Options struct {
	Path      string
	Args      []string
	Headful   bool
	RemoteURL string
}

// Needs are the settings that hold for a whole process. Visitors with the same Needs share one.
type Needs struct {
	Images, Insecure bool
	// Intercepted has the browser trust the gateway's key.
	Intercepted bool
	// Attended is for a person who browses freely, and keeps Chromium's own checks on the local network.
	Attended bool
}

// A Manager runs the processes of one browser. It is safe for concurrent use.
type Manager struct {
	Options
	life     context.Context
	end      context.CancelFunc
	running  sync.WaitGroup
	restarts atomic.Int32
	// Linger is how long a process with special Needs outlives its last visitor, in nanoseconds.
	Linger atomic.Int64

	mu      sync.Mutex
	current map[Needs]*process
	// startErr is kept if the very first start failed, since every later one would too.
	startErr error
}

// NewManager checks the options, and starts nothing.
func NewManager(opts Options) (*Manager, error) {
	m := &Manager{Options: opts, current: map[Needs]*process{}}
	m.life, m.end = context.WithCancel(context.Background())
	return m, errors.Join(checkArgs(opts.Args), checkRemote(opts))
}

// Restarts counts the processes that have replaced another.
func (m *Manager) Restarts() int { return int(m.restarts.Load()) }

// Close stops every process and removes its temporary files.
func (m *Manager) Close() {
	m.end()
	// A start in progress must be counted before the wait.
	m.mu.Lock()
	defer m.mu.Unlock()
	m.running.Wait()
}

// A process is one running browser, or one connection to a remote one.
type process struct {
	ctx     context.Context // chromedp's
	session cdp.Session
	stop    context.CancelFunc

	mu               sync.Mutex
	contexts, opened int
	// unneeded is set if it was stopped in good health, for lack of visitors.
	unneeded atomic.Bool
}

// join counts a new context in a running process. The caller holds m.mu. fresh is set if the process is new.
func (m *Manager) join(ctx context.Context, needs Needs, id *identity.Identity, gateway string) (p *process, fresh bool, err error) {
	switch p = m.current[needs]; {
	case m.life.Err() != nil:
		return nil, false, errClosed
	case m.startErr != nil:
		return nil, false, m.startErr
	case p != nil && p.count(&p.contexts):
		return p, false, nil
	}
	if p, err = m.start(ctx, switches(m.Options, needs, id.UserAgent, gateway)); err == nil {
		if old := m.current[needs]; old != nil && !old.unneeded.Load() {
			m.restarts.Add(1)
		}
		m.current[needs] = p
		return p, true, nil
	}
	if ctx.Err() != nil {
		return nil, false, context.Cause(ctx)
	}
	if err = (&StartError{err, len(m.current) > 0}); len(m.current) == 0 {
		m.startErr = err
	}
	return nil, false, err
}

func (m *Manager) start(ctx context.Context, switches []string) (*process, error) {
	connection, stop := context.WithCancel(context.Background())
	p := &process{stop: stop, contexts: 1}
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("the browser did not answer within %v of its start", startTimeout))
	defer cancel()
	defer context.AfterFunc(m.life, cancel)()
	keep := context.AfterFunc(ctx, stop)
	var cleanUp func()
	var err error
	if m.RemoteURL != "" {
		cleanUp, err = p.dialPatiently(connection, m.RemoteURL, len(m.current) > 0)
	} else {
		cleanUp, err = p.launch(connection, m.Options, switches)
	}
	if err != nil {
		err = cmp.Or(context.Cause(ctx), err)
		stop()
		return nil, err
	}
	keep()
	m.running.Go(func() {
		<-p.ctx.Done()
		stop()
		cleanUp()
	})
	return p, nil
}

func (p *process) connect(allocator context.Context) error {
	// Ending the allocator's context ends this one.
	p.ctx, _ = chromedp.NewContext(allocator, chromedp.WithBrowserOption(chromedp.WithBrowserLogf(func(string, ...any) {})))
	if _, err := chromedp.CallBrowser(p.ctx, cdpbrowser.GetVersion, cdp.Empty{}); err != nil {
		return err
	}
	p.session = chromedp.FromContext(p.ctx).Browser
	return nil
}

// count adds one to a counter, unless the process is dead or has done its share.
func (p *process) count(counter *int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() != nil || p.opened >= pagesPerProcess {
		return false
	}
	*counter++
	return true
}

// leave stops the process when its last context has gone.
func (p *process) leave() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.contexts--; p.contexts == 0 {
		p.unneeded.Store(p.ctx.Err() == nil && p.opened < pagesPerProcess)
		p.stop()
	}
}
