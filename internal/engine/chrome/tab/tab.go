// Package tab drives one tab of Chromium: its navigations, frames and requests, and the calls to our scripts in it.
package tab

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/emulation"
	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"golang.org/x/sync/errgroup"

	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
)

const (
	// A tab is replaced when its wear reaches tabLife, before its process has grown much.
	tabLife, loadWear, moveWear = 600, 4, 1
	collectionWear              = 72
)

// ErrCrashed ends the page of a tab whose process has died.
var ErrCrashed = errors.New("the page crashed its tab, most likely by running out of memory")

// A Tab shows one page after another.
type Tab struct {
	group *Group
	ID    cdp.FrameID
	root  *session
	// life ends when the tab crashes or is closed.
	life context.Context
	end  context.CancelCauseFunc
	// changed gets a signal when version does.
	changed       chan struct{}
	closingPopups atomic.Bool

	// These belong to whoever has taken the tab.
	wear, wearAtCollection int
	idleTimer              *time.Timer
	Undrawn                bool
	// Animates is set once a move has needed the tab drawn, as the next one would.
	Animates bool
	// LastCalls has the calls that the last page was read with, which the next will likely be too.
	LastCalls []Call
	// App names the app that the tab has loaded, if other routes may be read from it.
	App             string
	storageScriptID page.ScriptIdentifier
	// Unfinished is set if a brief wait has left work running in the loaded app, which may draw on a later route.
	Unfinished bool

	sessionStorage storageMirror
	intercepting   struct {
		sync.Mutex
		cdpfetch.EnableParams
	}

	mu       sync.Mutex
	frames   []*Frame // the main frame is first
	requests map[network.RequestID]*Request
	repeats  map[string]int
	// version counts the events that could lead to more work in the page.
	version       int
	setCookies    bool
	storageScript string
	// blocked is set while an idle tab is cut off from the network, and disturbed if its page has met that.
	blocked, disturbed bool
	navigation         *Navigation // nil while the tab is idle
}

// NewTab opens a tab.
func (g *Group) NewTab(ctx context.Context) (*Tab, error) {
	t := &Tab{group: g, root: &session{}, changed: make(chan struct{}, 1), requests: map[network.RequestID]*Request{}, repeats: map[string]int{}}
	t.life, t.end = context.WithCancelCause(g.Life)
	options := []chromedp.ContextOption{chromedp.WithRuntimeDisabled(), chromedp.WithListener(func(event any) { t.handle(t.root, event) })}
	if g.FirstTab != "" && !g.firstTabTaken.Swap(true) {
		options = append(options, chromedp.WithTargetID(g.FirstTab))
	} else if g.ID != "" {
		options = append(options, chromedp.WithExistingBrowserContext(g.ID))
	}

	// chromedp closes the tab when t.life ends.
	tabCtx, _ := chromedp.NewContext(t.life, options...)
	defer context.AfterFunc(ctx, t.Close)()
	if err := chromedp.Do(tabCtx); err != nil {
		t.Close()
		return nil, err
	}
	attached := chromedp.FromContext(tabCtx).Target
	t.mu.Lock()
	t.root.conn, t.ID = attached, cdp.FrameID(attached.TargetID)
	t.frames = []*Frame{{ID: t.ID, session: t.root}}
	t.mu.Unlock()
	err := t.setUp(ctx)
	if err == nil {
		err = t.logInToGateway(ctx)
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *Tab) setUp(ctx context.Context) error {
	// chromedp turns on more than we read, and each event costs time.
	if err := send(ctx, t.root, css.Disable, cdp.Empty{}); err != nil {
		return err
	}
	size := t.group.settings.Identity.Viewport
	screen := emulation.SetDeviceMetricsOverrideParams{Width: int64(size.X), Height: int64(size.Y), DeviceScaleFactor: 1}
	commands := append(t.setupCommands(),
		command{dom.Disable.Method, cdp.Empty{}},
		command{domstorage.Enable.Method, cdp.Empty{}},
		command{log.Disable.Method, cdp.Empty{}},
		command{page.SetLifecycleEventsEnabled.Method, page.SetLifecycleEventsEnabledParams{}},
		command{target.SetDiscoverTargets.Method, target.SetDiscoverTargetsParams{}},
		// Bodies are kept for the search for closed shadow roots alone.
		command{network.Enable.Method, network.EnableParams{MaxTotalBufferSize: new(int64(8 << 20)), MaxResourceBufferSize: new(int64(8 << 20)), MaxPostDataSize: new(int64(1))}},
		command{emulation.SetDeviceMetricsOverride.Method, screen},
	)
	if t.group.settings.Identity.Insecure {
		commands = append(commands, command{security.SetIgnoreCertificateErrors.Method, security.SetIgnoreCertificateErrorsParams{Ignore: true}})
	}
	// The two scripts must be added in order.
	group, ctx := errgroup.WithContext(ctx)
	for _, c := range commands {
		run := func() error { return t.root.conn.Call(ctx, c.method, c.params, nil) }
		if c.method != page.AddScriptToEvaluateOnNewDocument.Method {
			group.Go(run)
		} else if err := run(); err != nil {
			return errors.Join(err, group.Wait())
		}
	}
	t.Minimize(ctx)
	return group.Wait()
}

// Close closes the tab.
func (t *Tab) Close() { t.end(errors.New("the tab was closed")) }

// closePopups closes the windows that a link or form has opened. Only the headless shell can be told to refuse them.
func (t *Tab) closePopups() {
	defer t.closingPopups.Store(false)
	g := t.group
	// The event comes just before the window does.
	for range 4 {
		if process.Pause(g.Life, 250*time.Millisecond) != nil {
			return
		}
		targets, _ := cdp.Call(g.Life, g.Session, target.GetTargets, target.GetTargetsParams{}) // a lost browser has none
		for _, info := range targets.TargetInfos {
			if info.Type == "page" && info.OpenerID == target.ID(t.ID) {
				_, _ = cdp.Call(g.Life, g.Session, target.CloseTarget, target.CloseTargetParams{TargetID: info.TargetID}) // it may be gone
			}
		}
	}
}

// Lend returns a context on which chromedp's actions run in the tab, until it is closed.
func (t *Tab) Lend(timeout time.Duration) context.Context {
	// A second session has all the domains that chromedp's actions expect.
	lent, _ := chromedp.NewContext(t.life, chromedp.WithTargetID(target.ID(t.ID)), chromedp.WithDetachOnCancel())
	// Attaching now keeps the session from ending with a caller's shorter context. If it fails, so does the first action.
	watchdog := time.AfterFunc(timeout, t.Close)
	defer watchdog.Stop()
	_ = errors.Join(t.SetDrawn(t.life, true), chromedp.Do(lent))
	return lent
}
