package browser

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"golang.org/x/sync/errgroup"
)

const (
	viewportWidth, viewportHeight = 1280, 720
	// A tab is replaced when its wear reaches tabLife, before its process has grown much.
	tabLife, loadWear, moveWear = 600, 4, 1
	collectionWear              = 72
)

var errCrashed = errors.New("the page crashed its tab, most likely by running out of memory")

// A tab shows one page after another.
type tab struct {
	chromium *chromium
	id       cdp.FrameID
	root     *session
	// life ends when the tab crashes or is closed.
	life context.Context
	end  context.CancelCauseFunc
	// changed gets a signal when version does.
	changed       chan struct{}
	closingPopups atomic.Bool

	// These belong to whoever has taken the tab.
	wear, wearAtCollection int
	undrawn                bool
	// lastAsked has the calls that the last page was read with, which the next will likely be too.
	lastAsked    []string
	shell        string
	intercepting fetch.EnableParams
	// unfinished is set if a brief wait has left work running in the loaded app, which may draw on a later route.
	unfinished bool

	mu       sync.Mutex
	frames   []*frame // the main frame is first
	requests map[network.RequestID]*request
	repeats  map[string]int
	// version counts the events that could lead to more work in the page.
	version    int
	setCookies bool
	trip       *trip // nil while the tab is idle
}

func (c *chromium) newTab(ctx context.Context) (*tab, error) {
	t := &tab{chromium: c, root: &session{}, changed: make(chan struct{}, 1), requests: map[network.RequestID]*request{}, repeats: map[string]int{}}
	t.life, t.end = context.WithCancelCause(c.ctx)
	options := []chromedp.ContextOption{chromedp.WithRuntimeDisabled(), chromedp.WithListener(func(event any) { t.handle(t.root, event) })}
	c.mu.Lock()
	if c.firstTarget != "" {
		options = append(options, chromedp.WithTargetID(c.firstTarget))
		c.firstTarget = ""
	} else if c.contextID != "" {
		options = append(options, chromedp.WithExistingBrowserContext(c.contextID))
	}
	c.mu.Unlock()

	// chromedp closes the tab when t.life ends.
	tabCtx, _ := chromedp.NewContext(t.life, options...)
	defer context.AfterFunc(ctx, t.close)()
	if err := chromedp.Do(tabCtx); err != nil {
		t.close()
		return nil, err
	}
	attached := chromedp.FromContext(tabCtx).Target
	t.mu.Lock()
	t.root.conn, t.id = attached, cdp.FrameID(attached.TargetID)
	t.frames = []*frame{{id: t.id, session: t.root}}
	t.mu.Unlock()
	if err := t.setUp(ctx); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

func (t *tab) setUp(ctx context.Context) error {
	// chromedp turns on more than we read, and each event costs time.
	if err := send(ctx, t.root, css.Disable, cdp.Empty{}); err != nil {
		return err
	}
	commands := append(t.setupCommands(),
		command{dom.Disable.Method, cdp.Empty{}},
		command{log.Disable.Method, cdp.Empty{}},
		command{page.SetLifecycleEventsEnabled.Method, page.SetLifecycleEventsEnabledParams{}},
		command{target.SetDiscoverTargets.Method, target.SetDiscoverTargetsParams{}},
		// Bodies are kept for the search for closed shadow roots alone.
		command{network.Enable.Method, network.EnableParams{MaxTotalBufferSize: new(int64(8 << 20)), MaxResourceBufferSize: new(int64(8 << 20)), MaxPostDataSize: new(int64(1))}},
		command{emulation.SetDeviceMetricsOverride.Method, emulation.SetDeviceMetricsOverrideParams{Width: viewportWidth, Height: viewportHeight, DeviceScaleFactor: 1}},
	)
	if t.chromium.settings.identity.Insecure {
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
	if t.chromium.settings.startsUndrawn() {
		// A browser that can't minimize is only slower.
		_ = t.setDrawn(ctx, false)
	}
	return group.Wait()
}

func (t *tab) close() { t.end(errors.New("the tab was closed")) }

// bound returns a context that also ends with the tab or its trip, and gives their cause.
func (t *tab) bound(ctx context.Context, trip *trip) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(trip.life, func() { cancel(context.Cause(trip.life)) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// closePopups closes the windows that a link or form has opened. Only the headless shell can be told to refuse them.
func (t *tab) closePopups() {
	defer t.closingPopups.Store(false)
	c := t.chromium
	// The event comes just before the window does.
	for range 4 {
		if pause(c.life, roundLength) != nil {
			return
		}
		targets, _ := cdp.Call(c.life, c.session, target.GetTargets, target.GetTargetsParams{}) // a lost browser has none
		for _, info := range targets.TargetInfos {
			if info.Type == "page" && info.OpenerID == target.ID(t.id) {
				_, _ = cdp.Call(c.life, c.session, target.CloseTarget, target.CloseTargetParams{TargetID: info.TargetID}) // it may be gone
			}
		}
	}
}
