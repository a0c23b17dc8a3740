package crawl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/yoink-browser/yoink/internal/engine/chrome/interact"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/selectors"
)

// A Step is one thing to do to a page. Set one field, and With for Fill and Select. The page is waited for after each step.
// A selector stands for its first match that is visible and enabled, in any frame.
type Step struct {
	// Click presses the mouse once.
	Click string `json:"click,omitempty"`
	// Fill replaces a field's text.
	Fill string `json:"fill,omitempty"`
	// Select picks an option of a <select>, by its value or label.
	Select string `json:"select,omitempty"`
	With   string `json:"with,omitempty"`
	// Press is a key for whatever has the focus, such as Enter or Control+a.
	Press string `json:"press,omitempty"`
	// WaitFor waits until the selector matches, for up to the page's timeout.
	WaitFor string `json:"wait_for,omitempty"`
	// Scroll is "end", a number of screens, or a selector to bring into view.
	Scroll string `json:"scroll,omitempty"`
	// Script is the body of an async JavaScript function, which runs in the page.
	Script string `json:"script,omitempty"`
}

// A StepError is the error of a page on which a step could not be done. It has the fields Step, which names it, and Err.
type StepError = interact.StepError

// Validate returns why the step can't be done on any page, or nil.
func (s Step) Validate() error {
	_, err := s.compile()
	return err
}

func compileSteps(steps []Step) ([]live.Step, error) {
	var compiled []live.Step
	for i, step := range steps {
		one, err := step.compile()
		if err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
		one.Name = fmt.Sprintf("step %d (%s)", i+1, one.Name)
		compiled = append(compiled, one)
	}
	return compiled, nil
}

func (s Step) compile() (step live.Step, err error) {
	given := slices.DeleteFunc([]live.Step{
		{Name: "click", Action: live.Click, Text: s.Click}, {Name: "fill", Action: live.Fill, Text: s.Fill},
		{Name: "select", Action: live.Select, Text: s.Select}, {Name: "press", Action: live.Press, Text: s.Press},
		{Name: "wait-for", Action: live.WaitFor, Text: s.WaitFor}, {Name: "scroll", Action: live.ScrollTo, Text: s.Scroll},
		{Name: "script", Action: live.Script, Text: s.Script},
	}, func(step live.Step) bool { return step.Text == "" })
	if len(given) != 1 {
		return step, errors.New("a step takes exactly one of click, fill, select, press, wait-for, scroll and script")
	}
	step = given[0]
	if s.With != "" && step.Action != live.Fill && step.Action != live.Select {
		return step, fmt.Errorf("with goes with fill and select, not with %s", step.Name)
	}
	if step.Action == live.Script {
		return step, nil
	}
	subject := step.Text
	step.Name, step.Text = step.Name+" "+subject, s.With
	screens, notNumber := strconv.Atoi(s.Scroll)
	switch {
	case step.Action == live.Press:
		step.Key, err = tab.ParseKey(subject)
	case s.Scroll == "end" || s.Scroll == "bottom" || s.Scroll == "true":
		step.Action = live.ScrollDown
	case notNumber == nil && screens > 0:
		step.Action, step.Screens = live.ScrollDown, screens
	case notNumber == nil || s.Scroll == "false":
		err = errors.New("scroll takes end, a number of screens from 1, or a selector")
	default:
		step.Selector, err = selectors.Parse(subject)
	}
	return step, err
}
