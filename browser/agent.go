package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// errStaleFrame means that the frame has gone, or has a new document.
var errStaleFrame = errors.New("the page replaced its document while it was being read")

var errNoAgent = fmt.Errorf("%w: it has no agent", errStaleFrame)

// reachCalls are the functions that js/reach adds to the agent.
var reachCalls = strings.Fields("scroll jump clickable aim press clicked look candidates attempts signs growsOnScroll outline loadImages")

func (t *tab) mainFrame() *frame {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.frames[0]
}

// readableFrames returns the main frame first, then the others in the order in which they came.
func (t *tab) readableFrames() []*frame {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.frames), func(f *frame) bool { return f.unreadable || f.unborn || f.session == nil })
}

// ask calls a function of the agent in a frame, and decodes its answer into result, unless that is nil.
func (t *tab) ask(ctx context.Context, f *frame, result any, function string, args ...any) error {
	expression, err := agentCall(function, args)
	if err != nil {
		return err
	}
	return t.askExpression(ctx, f, result, function, expression)
}

// readingLife is how long a reading that came with the wait's last round stands for the page as it is now.
const readingLife = 200 * time.Millisecond

// mostReadAhead bounds the readings that are taken on a guess.
const mostReadAhead = 8

// askReading is ask for a call that changes nothing, whose answer may have come with the wait.
func (p *Page) askReading(ctx context.Context, f *frame, result any, function string, args ...any) error {
	expression, err := agentCall(function, args)
	if err != nil {
		return err
	}
	if f.id == p.tab.id {
		if len(p.asked) < mostReadAhead && !slices.Contains(p.asked, expression) {
			p.asked = append(p.asked, expression)
		}
		if answer, found := p.answers[expression]; found && time.Since(p.answeredAt) < readingLife {
			return json.Unmarshal(answer, result)
		}
	}
	return p.tab.askExpression(ctx, f, result, function, expression)
}

func (t *tab) askExpression(ctx context.Context, f *frame, result any, function, expression string) error {
	answer, _, err := t.evaluate(ctx, f, function, "(async () => JSON.stringify(await ("+expression+")))()")
	if err != nil || result == nil {
		return err
	}
	var text string
	if err := json.Unmarshal(answer.Value, &text); err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), result)
}

func agentCall(function string, args []any) (string, error) {
	encoded, err := json.Marshal(append([]any{}, args...))
	return fmt.Sprintf("agent.%s(...%s)", function, encoded), err
}

// evaluate runs an expression that calls function, and returns its value and the session that holds it.
func (t *tab) evaluate(ctx context.Context, f *frame, function, expression string) (*runtime.RemoteObject, *session, error) {
	s, world, err := t.world(ctx, f, slices.Contains(reachCalls, function))
	if err != nil {
		return nil, nil, staleOr(ctx, err)
	}
	value, err := run(ctx, s, world, expression)
	// Chromium runs our scripts only in a frame that runs scripts of its own.
	if errors.Is(err, errNoAgent) {
		if _, err = run(ctx, s, world, t.chromium.scripts.agent); err == nil {
			value, err = run(ctx, s, world, expression)
		}
	}
	return value, s, staleOr(ctx, err)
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
		return fmt.Errorf("%w (%w)", errStaleFrame, err)
	}
	return err
}

// world returns the agent's execution context in the frame's present document.
func (t *tab) world(ctx context.Context, f *frame, needsReach bool) (*session, runtime.ExecutionContextID, error) {
	t.mu.Lock()
	known := *f
	t.mu.Unlock()
	if known.world == 0 {
		// Given the name of a world that exists, this returns that one.
		created, err := call(ctx, known.session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: known.id, WorldName: agentWorld})
		if err != nil {
			return nil, 0, err
		}
		known.world = created.ExecutionContextID
	}
	if needsReach && !known.hasReach {
		// The first call brings the agent if it is missing. A frame's window can outlast its first document, with the bundle in it.
		var loaded bool
		if err := t.askExpression(ctx, f, &loaded, "", `"scroll" in agent`); err != nil {
			return nil, 0, err
		}
		if !loaded {
			if _, err := run(ctx, known.session, known.world, reachSource); err != nil {
				return nil, 0, err
			}
		}
		known.hasReach = true
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if f.document != known.document {
		return nil, 0, errStaleFrame
	}
	f.world, f.hasReach = known.world, known.hasReach
	return known.session, known.world, nil
}

// eachFrame calls visit for every readable frame. One other than the main frame may vanish meanwhile,
// which is no error. One that is still there and can't be read gets a warning.
func (t *tab) eachFrame(visit func(*frame) error) error {
	for _, f := range t.readableFrames() {
		missed := func(err error) bool { return f.id != t.id && errors.Is(err, errStaleFrame) }
		err := visit(f)
		if missed(err) && slices.Contains(t.readableFrames(), f) {
			if err = visit(f); missed(err) {
				t.giveUpOnFrame(f)
			}
		}
		if err != nil && !missed(err) {
			return err
		}
	}
	return nil
}

func (t *tab) giveUpOnFrame(f *frame) {
	t.mu.Lock()
	url, trip := f.url, t.trip
	f.unreadable = true
	t.mu.Unlock()
	trip.giveUp(url)
}
