package hook

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"

	"github.com/yoink-browser/yoink/extract"
)

const (
	timeLimit    = time.Second
	maxCallDepth = 2000
)

var promiseType = reflect.TypeFor[*goja.Promise]()

func init() {
	// goja cannot interrupt a backtracking regular expression, and offers no other way to bound one.
	// It reads a timeout as no match, so this must come after the hook's own limit.
	regexp2.DefaultMatchTimeout = timeLimit * 3 / 2
}

// A Hook is a compiled script. It is safe for concurrent use: calls take turns, and share the script's variables.
type Hook struct {
	mu       sync.Mutex
	vm       *goja.Runtime
	function goja.Value
	// call and finish are request.js's halves of a Transform.
	call, finish goja.Callable
}

// Compile runs source to get its function. The script's console.log writes to log, which may be nil.
func Compile(source string, log io.Writer) (*Hook, error) {
	script, err := parseScript(source)
	if err != nil {
		return nil, err
	}
	h := &Hook{vm: goja.New()}
	if err := h.installGlobals(cmp.Or(log, io.Discard)); err != nil {
		return nil, err
	}
	err = h.limited(func() (err error) {
		h.function, err = findFunction(h.vm, script)
		return err
	})
	if err != nil {
		return nil, err
	}
	return h, nil
}

// Transform calls the function. It edits r, leaves it alone, or returns extract.Skip.
// An error does not name the link, since extract does.
func (h *Hook) Transform(r *extract.Request) error {
	request, err := r.MarshalJSON()
	if err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	var outcome string
	err = h.limited(func() (err error) {
		outcome, err = h.run(h.vm.ToValue(string(request)))
		return err
	})
	switch {
	case err != nil || outcome == "unchanged":
		return err
	case outcome == "skip":
		return extract.Skip
	}
	userData := r.UserData
	if err := r.UnmarshalJSON([]byte(outcome[1:])); err != nil {
		return err
	}
	if outcome[0] == sameUserData {
		r.UserData = userData
	}
	return nil
}

// sameUserData starts an outcome whose user data the function left alone.
const sameUserData = '='

// run returns what request.js's finish does.
func (h *Hook) run(request goja.Value) (string, error) {
	result, err := h.call(goja.Undefined(), h.function, request)
	if err != nil {
		return "", err
	}
	if object, ok := result.(*goja.Object); ok && object.ExportType() == promiseType {
		promise := object.Export().(*goja.Promise)
		switch result = promise.Result(); promise.State() {
		case goja.PromiseStatePending:
			return "", errors.New("the function's promise never settled; a hook has no timers or network to wait for")
		case goja.PromiseStateRejected:
			return "", errors.New(h.describe(result))
		}
	}
	outcome, err := h.finish(goja.Undefined(), result, request)
	if err != nil {
		return "", err
	}
	return outcome.String(), nil
}

// limited runs f under the time limit, and words what the script did wrong.
func (h *Hook) limited(f func() error) (err error) {
	interrupted := make(chan struct{})
	timer := time.AfterFunc(timeLimit, func() {
		h.vm.Interrupt(nil)
		close(interrupted)
	})
	defer func() {
		if !timer.Stop() {
			<-interrupted
			h.vm.ClearInterrupt()
			err = fmt.Errorf("the script ran for over %v", timeLimit)
		}
	}()
	switch err := f().(type) {
	case *goja.StackOverflowError:
		return fmt.Errorf("the script's recursion went over %d calls deep", maxCallDepth)
	case *goja.Exception:
		return errors.New(h.describe(err.Value()) + position(err.Stack()))
	default:
		return err
	}
}

// describe prints a thrown value. That runs the script's code, which can fail in its turn.
func (h *Hook) describe(thrown goja.Value) string {
	toString, _ := goja.AssertFunction(h.vm.ToValue(func(goja.FunctionCall) goja.Value { return h.vm.ToValue(thrown.String()) }))
	text, err := toString(goja.Undefined())
	if err != nil {
		return "the script threw a value that cannot be printed"
	}
	return text.String()
}

func position(stack []goja.StackFrame) string {
	for _, frame := range stack {
		if frame.SrcName() == scriptName {
			return fmt.Sprintf(" (line %d)", frame.Position().Line)
		}
	}
	return ""
}
