package firecrawl

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
)

const mostActions = 50

// An Action is one thing to do to a page before it is read.
type Action struct {
	Type         string `json:"type" jsonschema:"wait, click, write, press, scroll or executeJavascript"`
	Milliseconds int    `json:"milliseconds,omitempty"`
	Selector     string `json:"selector,omitempty"`
	All          bool   `json:"all,omitempty" jsonschema:"for click: each match, and none is no error"`
	Text         string `json:"text,omitempty"`
	Key          string `json:"key,omitempty"`
	Direction    string `json:"direction,omitempty" jsonschema:"up or down"`
	Script       string `json:"script,omitempty"`
}

var actionTypes = []string{"wait", "click", "write", "press", "scroll", "executeJavascript"}

// UnmarshalJSON leaves the options of an unknown type unread, so that the type is what gets refused.
func (a *Action) UnmarshalJSON(data []byte) error {
	var named struct{ Type string }
	if json.Unmarshal(data, &named) != nil {
		return problem.BadRequest("an action is an object with a type")
	}
	if a.Type = named.Type; !slices.Contains(actionTypes, a.Type) {
		return nil
	}
	type plain Action
	if err := DecodeExactly(data, (*plain)(a)); err != nil {
		return problem.BadRequest("the action %s: %v", a.Type, err)
	}
	return nil
}

const (
	writeScript = `if (!document.execCommand("insertText", false, %s)) throw new Error("no field has the focus: click one first")`
	// A selector names the box to scroll.
	scrollScript = `const selector = %s, box = selector ? document.querySelector(selector) : null;
if (selector && !box) throw new Error("nothing matches " + selector);
(box ?? window).scrollBy({top: %d * (box?.clientHeight ?? innerHeight), behavior: "instant"})`
	clickAllScript = `for (const element of document.querySelectorAll(%s)) element.click()`
	// A script's value is that of its last expression. One that has return or await is a function's body, and no valid script.
	valueScript = `const source = %s, evaluate = eval;
let isScript; try { evaluate("throw 0;" + source) } catch (thrown) { isScript = thrown === 0 }
const value = await (isScript ? evaluate(source) : new (async () => {}).constructor(source)());
try { return JSON.stringify({type: typeof value, value: value ?? null}) } catch { return JSON.stringify({type: typeof value}) }`
)

func pause(milliseconds int) crawl.Step {
	return crawl.Step{Script: fmt.Sprintf("await new Promise((done) => setTimeout(done, %d))", milliseconds)}
}

func quoted(text string) []byte {
	literal, _ := json.Marshal(text) // any string can be written
	return literal
}

func (a Action) step() (crawl.Step, error) {
	var step crawl.Step
	var needs string
	switch a.Type {
	case "wait":
		if step.WaitFor, needs = a.Selector, "milliseconds or a selector"; a.Selector != "" && a.Milliseconds != 0 {
			return step, errors.New("wait takes milliseconds or a selector, but not both")
		} else if a.Milliseconds > 0 {
			step = pause(a.Milliseconds)
		}
	case "click":
		step.Click, needs = a.Selector, "a selector"
		if a.All && a.Selector != "" {
			step = crawl.Step{Script: fmt.Sprintf(clickAllScript, quoted(a.Selector))}
		}
	case "write":
		if needs = "text"; a.Selector != "" {
			step = crawl.Step{Fill: a.Selector, With: a.Text}
		} else if a.Text != "" {
			step.Script = fmt.Sprintf(writeScript, quoted(a.Text))
		}
	case "press":
		step.Press, needs = a.Key, "a key"
	case "scroll":
		sign := map[string]int{"": 1, "down": 1, "up": -1}[a.Direction]
		if needs = "the direction up or down"; sign > 0 && a.Selector == "" {
			step.Scroll = "1"
		} else if sign != 0 {
			step.Script = fmt.Sprintf(scrollScript, quoted(a.Selector), sign)
		}
	case "executeJavascript":
		needs = "a script"
		if a.Script != "" {
			step.Script = fmt.Sprintf(valueScript, quoted(a.Script))
		}
	default:
		return step, fmt.Errorf("the type %.100q %s: the types are wait, click, write, press, scroll and executeJavascript", a.Type, notBuilt)
	}
	if step == (crawl.Step{}) {
		return step, fmt.Errorf("%s needs %s", a.Type, needs)
	}
	return step, step.Validate()
}

func (o ScrapeOptions) steps() (steps []crawl.Step, err error) {
	if len(o.Actions) > mostActions {
		return nil, problem.BadRequest("there are %d actions, and the limit is %d", len(o.Actions), mostActions)
	}
	if o.WaitFor > 0 {
		steps = append(steps, pause(o.WaitFor))
	}
	for i, action := range o.Actions {
		step, err := action.step()
		if err != nil {
			return nil, problem.BadRequest("action %d: %v", i+1, err)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// ActionResults has what each executeJavascript action gave.
type ActionResults struct {
	JavascriptReturns []ScriptValue `json:"javascriptReturns"`
}

// A ScriptValue has a value as JSON, and its type in JavaScript.
type ScriptValue struct {
	Type  string `json:"type"`
	Value any    `json:"value"`
}

// resultsOf takes crawl.Page.StepResults, whose last are the actions'. It returns nil if no script was run.
func resultsOf(actions []Action, results []string) *ActionResults {
	var values []ScriptValue
	for i, result := range results {
		if number := i - len(results) + len(actions); number >= 0 && actions[number].Type == "executeJavascript" {
			value := ScriptValue{Type: "undefined"}
			_ = json.Unmarshal([]byte(result), &value) // a script that leaves its page gives nothing
			values = append(values, value)
		}
	}
	if values == nil {
		return nil
	}
	return &ActionResults{values}
}

// stepName matches the start of a crawl.StepError, up to the step's selector or key.
var stepName = regexp.MustCompile(`^step (\d+) \([\w-]+`)

// actionIn returns the number of the action that an error is about, from 1, and the length of what names its step.
// The number is 0 for the step that waitFor puts first, and -1 if the error names none.
func (o ScrapeOptions) actionIn(message string) (number, length int) {
	match := stepName.FindStringSubmatch(message)
	if match == nil {
		return -1, 0
	}
	if number, _ = strconv.Atoi(match[1]); o.WaitFor > 0 {
		number--
	}
	if number > len(o.Actions) {
		return -1, 0
	}
	return number, len(match[0])
}

// NeedsElement reports whether an error is that of an action with a selector.
func (o ScrapeOptions) NeedsElement(err error) bool {
	number, _ := o.actionIn(err.Error())
	return number > 0 && o.Actions[number-1].Selector != ""
}

// Reword is problem.Reword, and also names an action as the caller has counted and written it.
func (o ScrapeOptions) Reword(message string) string {
	switch number, length := o.actionIn(message); {
	case number == 0:
		message = "waitFor" + strings.TrimPrefix(message[length:], ")")
	case number > 0:
		message = fmt.Sprintf("action %d (%s%s", number, o.Actions[number-1].Type, message[length:])
	}
	return problem.Reword(message)
}
