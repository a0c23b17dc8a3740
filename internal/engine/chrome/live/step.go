package live

import (
	"time"

	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/selectors"
)

// An Action is a kind of step.
type Action int

// crawl.Step documents the actions.
const (
	Click Action = iota
	Fill
	Select
	Press
	WaitFor
	ScrollTo
	ScrollDown
	Script
)

// A Step is one thing to do to a ready page.
type Step struct {
	// Name stands for the step in errors. It leaves out Text, which may be secret.
	Name     string
	Action   Action
	Selector *selectors.Selector
	// Text is the value for Fill and Select, and the source for Script.
	Text string
	Key  tab.Key
	// Screens limits ScrollDown. 0 means to the end.
	Screens int
	// Timeout, if it is set, replaces the spec's for WaitFor.
	Timeout time.Duration
}
