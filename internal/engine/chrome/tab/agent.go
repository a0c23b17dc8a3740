package tab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/yoink-browser/yoink/internal/engine/chrome/scripts"
)

// ErrStaleFrame means that the frame has gone, or has a new document.
var ErrStaleFrame = errors.New("the page replaced its document while it was being read")

var errNoAgent = fmt.Errorf("%w: it has no agent", ErrStaleFrame)

// MainFrame returns the top frame.
func (t *Tab) MainFrame() *Frame {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.frames[0]
}

// ReadableFrames returns the main frame first, then the others in the order in which they came.
func (t *Tab) ReadableFrames() []*Frame {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.frames), func(f *Frame) bool { return f.unreadable || f.unborn || f.session == nil })
}

// A Call is an expression that calls one of the agent's functions.
type Call struct{ Function, Expression string }

// NewCall takes arguments that are plain data.
func NewCall(function string, args ...any) Call {
	encoded, _ := json.Marshal(append([]any{}, args...))
	return Call{function, fmt.Sprintf("agent.%s(...%s)", function, encoded)}
}

// Ask calls a function of the agent in a frame, and decodes its answer into result, unless that is nil.
func (t *Tab) Ask(ctx context.Context, f *Frame, result any, function string, args ...any) error {
	return t.Run(ctx, f, result, NewCall(function, args...))
}

// Run is Ask for a call that is ready made.
func (t *Tab) Run(ctx context.Context, f *Frame, result any, c Call) error {
	answer, _, err := t.evaluate(ctx, f, Call{c.Function, "(async () => JSON.stringify(await (" + c.Expression + ")))()"})
	if err != nil || result == nil {
		return err
	}
	var text string
	if err := json.Unmarshal(answer.Value, &text); err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), result)
}

// evaluate returns a call's value and the session that holds it.
func (t *Tab) evaluate(ctx context.Context, f *Frame, c Call) (*runtime.RemoteObject, *session, error) {
	s, world, err := t.world(ctx, f, scripts.InReach(c.Function))
	if err != nil {
		return nil, nil, staleOr(ctx, err)
	}
	value, err := run(ctx, s, world, c.Expression)
	// Chromium runs our scripts only in a frame that runs scripts of its own.
	if errors.Is(err, errNoAgent) {
		if err = install(ctx, s, world, t.group.scripts.Agent); err == nil {
			value, err = run(ctx, s, world, c.Expression)
		}
	}
	return value, s, staleOr(ctx, err)
}

// install runs a bundle that was just found missing. It may have come since, as the agent does with a page's first script.
func install(ctx context.Context, s *session, world runtime.ExecutionContextID, bundle string) error {
	_, err := run(ctx, s, world, bundle)
	if err != nil && strings.Contains(err.Error(), "has already been declared") {
		return nil
	}
	return err
}

func run(ctx context.Context, s *session, world runtime.ExecutionContextID, expression string) (*runtime.RemoteObject, error) {
	result, err := call(ctx, s, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, ContextID: world, AwaitPromise: new(true)})
	if err != nil || result.ExceptionDetails == nil {
		return result.Result, err
	}
	message := result.ExceptionDetails.Text
	if thrown := result.ExceptionDetails.Exception; thrown != nil {
		message, _, _ = strings.Cut(thrown.Description, "\n")
	}
	if strings.Contains(message, "agent is not defined") {
		return nil, errNoAgent
	}
	return nil, errors.New("in the browser: " + message)
}

func staleOr(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// The protocol has no code for this, only a dozen wordings.
	if _, refused := errors.AsType[*cdproto.Error](err); refused {
		return fmt.Errorf("%w (%w)", ErrStaleFrame, err)
	}
	return err
}

// world returns the agent's execution context in the frame's present document.
func (t *Tab) world(ctx context.Context, f *Frame, needsReach bool) (*session, runtime.ExecutionContextID, error) {
	t.mu.Lock()
	known := *f
	t.mu.Unlock()
	if known.world == 0 {
		// Given the name of a world that exists, this returns that one.
		created, err := call(ctx, known.session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: known.ID, WorldName: scripts.AgentWorld})
		if err != nil {
			return nil, 0, err
		}
		known.world = created.ExecutionContextID
	}
	if needsReach && !known.hasReach {
		// The first call brings the agent if it is missing. A frame's window can outlast its first document, with the bundle in it.
		var loaded bool
		if err := t.Run(ctx, f, &loaded, Call{Expression: `"scroll" in agent`}); err != nil {
			return nil, 0, err
		}
		if !loaded {
			if err := install(ctx, known.session, known.world, scripts.Reach); err != nil {
				return nil, 0, err
			}
		}
		known.hasReach = true
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if f.document != known.document {
		return nil, 0, ErrStaleFrame
	}
	f.world, f.hasReach = known.world, known.hasReach
	return known.session, known.world, nil
}

// EachFrame calls visit for every readable frame. One other than the main frame may vanish meanwhile,
// which is no error. One that is still there and can't be read gets a warning.
func (t *Tab) EachFrame(visit func(*Frame) error) error {
	for _, f := range t.ReadableFrames() {
		missed := func(err error) bool { return f.ID != t.ID && errors.Is(err, ErrStaleFrame) }
		err := visit(f)
		if missed(err) && slices.Contains(t.ReadableFrames(), f) {
			if err = visit(f); missed(err) {
				t.GiveUpOnFrame(f)
			}
		}
		if err != nil && !missed(err) {
			return err
		}
	}
	return nil
}

// GiveUpOnFrame leaves out a frame that does not answer.
func (t *Tab) GiveUpOnFrame(f *Frame) {
	t.mu.Lock()
	url, nav := f.url, t.navigation
	f.unreadable = true
	t.mu.Unlock()
	nav.GiveUp(url)
}

// InOwnProcess reports whether the frame can hang while the main frame runs.
func (t *Tab) InOwnProcess(f *Frame) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return f.session != t.root
}
