package interact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/selectors"
)

const (
	// elementWait is how long a step looks for its element. The page is ready by then, so a longer wait is for a wait-for step.
	elementWait = 5 * time.Second
	// lookInterval paces that look.
	lookInterval = 50 * time.Millisecond
)

var errStepsHaveSent = errors.New("the page would have to be loaded again, and its steps have sent something that must not be sent twice")

// A StepError says which step could not be done.
type StepError struct {
	Step string
	Err  error
}

func (e *StepError) Error() string { return e.Step + ": " + e.Err.Error() }
func (e *StepError) Unwrap() error { return e.Err }

// Perform does the steps of the page's spec, and waits after each until the page is ready again.
func (p *Page) Perform(ctx context.Context) error {
	p.StepResults = nil
	for _, step := range p.Spec.Steps {
		if err := p.Do(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

// Reload brings the page back to where its steps had left it.
func (p *Page) Reload(ctx context.Context) error {
	if p.Navigation.StepsHaveSent() {
		return errStepsHaveSent
	}
	if err := p.Page.Reload(ctx); err != nil {
		return err
	}
	return p.Perform(ctx)
}

// Do does one step. Its error is a *StepError, also if ctx has ended.
func (p *Page) Do(ctx context.Context, step live.Step) error {
	p.Changed()
	p.StepResults = append(p.StepResults, "")
	err := p.do(ctx, step)
	// A step may have loaded another document.
	if progress := p.Navigation.Progress(); !p.Report.Moved && p.Report.IsPage {
		p.Report.Response = progress.Response
	}
	if err == nil {
		return nil
	}
	return &StepError{step.Name, err}
}

func (p *Page) do(ctx context.Context, step live.Step) error {
	if step.Action == live.WaitFor {
		return p.await(ctx, cmp.Or(step.Timeout, p.Spec.Timeout), "nothing matches", func() (bool, error) { return p.Has(ctx, step.Selector) })
	}
	p.Spoiled = true
	err := p.Read(ctx, func(ctx context.Context) error {
		return cmp.Or(p.Navigation.BeginSteps(ctx), p.Tab.SetDrawn(ctx, true))
	})
	if err != nil {
		return err
	}
	const unusable = "nothing visible and enabled matches"
	switch wait := min(elementWait, p.Spec.Timeout); step.Action {
	case live.Click:
		return p.await(ctx, wait, unusable, func() (bool, error) { return p.clickFirst(ctx, step.Selector) })
	case live.Fill:
		return p.await(ctx, wait, unusable, func() (bool, error) { return p.operate(ctx, "fill", step) })
	case live.Select:
		return p.await(ctx, wait, unusable, func() (bool, error) { return p.operate(ctx, "choose", step) })
	case live.ScrollTo:
		return p.await(ctx, wait, "nothing matches", func() (bool, error) { return p.operate(ctx, "reveal", step) })
	case live.ScrollDown:
		return p.scrollDown(ctx, step.Screens)
	}
	return p.Read(ctx, func(ctx context.Context) error {
		err := p.Tab.EachFrame(func(f *tab.Frame) error { return p.Tab.Ask(ctx, f, nil, "beginStep") })
		switch {
		case err != nil:
			return err
		case step.Action == live.Press:
			err = p.Tab.Press(ctx, step.Key)
		default:
			p.StepResults[len(p.StepResults)-1], err = p.Tab.RunScript(ctx, step.Text)
		}
		// A step that takes its own document away has worked.
		if err := unlessStale(err); err != nil {
			return err
		}
		return p.Settle(ctx, nil)
	})
}

// await calls try until it has found its element, and then waits for the page.
func (p *Page) await(ctx context.Context, longest time.Duration, lack string, try func() (found bool, err error)) error {
	for deadline := time.Now().Add(longest); ; {
		switch found, err := try(); {
		case err != nil:
			return err
		case found:
			return p.Read(ctx, func(ctx context.Context) error { return p.Settle(ctx, nil) })
		case time.Now().After(deadline):
			// The page may have gone elsewhere meanwhile, and its address should say so.
			if p.Tab.State().URL != p.URL {
				_ = p.Read(ctx, func(ctx context.Context) error { return p.Settle(ctx, nil) }) // the step has failed either way
			}
			return fmt.Errorf("%s after %v", lack, longest)
		}
		if err := process.Pause(ctx, lookInterval); err != nil {
			return err
		}
	}
}

// Has reports whether the selector matches now, in any frame.
func (p *Page) Has(ctx context.Context, selector *selectors.Selector) (found bool, err error) {
	err = p.Read(ctx, func(ctx context.Context) error {
		return p.Tab.EachFrame(func(f *tab.Frame) error {
			if found {
				return nil
			}
			return p.Tab.Ask(ctx, f, &found, "has", selector)
		})
	})
	return found, err
}

func (p *Page) clickFirst(ctx context.Context, selector *selectors.Selector) (found bool, err error) {
	offered, err := p.controls(ctx, "clickable", selector)
	if err != nil || len(offered) == 0 {
		return false, err
	}
	return true, p.Read(ctx, func(ctx context.Context) error {
		return unlessStale(p.Tab.Click(ctx, offered[0].frame, offered[0].name))
	})
}

// operate calls one of the agent's functions in each frame, until one has the step's element.
func (p *Page) operate(ctx context.Context, function string, step live.Step) (found bool, err error) {
	err = p.Read(ctx, func(ctx context.Context) error {
		return p.Tab.EachFrame(func(f *tab.Frame) error {
			if found {
				return nil
			}
			var answer struct {
				Found, Types bool
				Problem      string
			}
			if err := p.Tab.Ask(ctx, f, &answer, function, step.Selector, step.Text); err != nil {
				return err
			}
			if found = answer.Found; answer.Problem != "" {
				return errors.New(answer.Problem)
			}
			if !answer.Types {
				return nil
			}
			return p.Tab.Type(ctx, f, step.Text)
		})
	})
	return found, err
}

// scrollDown goes down by some screens, or with 0 until nothing more comes.
func (p *Page) scrollDown(ctx context.Context, screens int) error {
	s := &selection{page: p, deadline: time.Now().Add(p.Spec.Timeout)}
	for done := 0; screens == 0 || done < screens; done++ {
		if s.mayGoOn() != nil {
			p.Warn("stopped scrolling after %v (Options.Timeout), so content may be missing", p.Spec.Timeout)
			return nil
		}
		if moved, err := s.scrollStep(ctx); err != nil || !moved {
			return err
		}
	}
	return nil
}
