package interact

import (
	"context"
	"slices"

	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/web/action"
	"github.com/yoink-browser/yoink/selectors"
)

// exploreBudget is the most elements that are tried on one page.
const exploreBudget = 300

// A lead is an element to try, with the clicks that revealed it.
type lead struct {
	name    string
	openers []string
}

// An exploration tries each lead from the page as it was loaded. What a click reveals is tried
// next, while it is still there, and a click that leads to another route is undone.
type exploration struct {
	*selection
	home  string
	known map[string]bool
	leads []lead // the last is next
	// offered is what can be clicked now.
	offered []control
	// touched is set once a click may have changed the page that was loaded.
	touched bool
}

func (s *selection) explore(ctx context.Context) error {
	e := &exploration{selection: s, home: s.page.URL, known: map[string]bool{}, touched: s.page.clicked}
	defer func() { s.page.URL = e.home }()
	if err := e.survey(ctx); err != nil {
		return err
	}
	if err := e.takeChoices(ctx); err != nil {
		return err
	}
	e.addLeads(nil)
	for tried := 0; len(e.leads) > 0; tried++ {
		if err := s.mayGoOn(); err != nil {
			return err
		}
		if tried == exploreBudget {
			s.page.Warn("Options.Explore stopped at its budget of %d clicks, with %d elements untried", exploreBudget, len(e.leads))
			return nil
		}
		next := e.leads[len(e.leads)-1]
		e.leads = e.leads[:len(e.leads)-1]
		if err := e.try(ctx, next); err != nil {
			return err
		}
	}
	return nil
}

// mostChoices is the most choices that are taken from the menus of one frame.
const mostChoices = 10_000

// takeChoices yields the address that each choice of a menu in a GET form leads to.
func (e *exploration) takeChoices(ctx context.Context) error {
	var matches []selectors.Match
	t := e.page.Tab
	err := e.page.Read(ctx, func(ctx context.Context) error {
		matches = nil
		return t.EachFrame(func(f *tab.Frame) error {
			var choices [][2]string
			err := t.Ask(ctx, f, &choices, "choices", mostChoices)
			if len(choices) == mostChoices {
				e.page.Warn("Options.Explore took only the first %d choices of the page's menus", mostChoices)
			}
			for _, choice := range choices {
				matches = append(matches, selectors.Match{Value: choice[0], Text: choice[1], Base: e.home})
			}
			return err
		})
	})
	if err == nil {
		_, err = e.handOver(matches)
	}
	return err
}

// survey puts the guards up, and lists what can be clicked.
func (e *exploration) survey(ctx context.Context) (err error) {
	e.page.Navigation.Explore()
	e.offered, err = e.page.controls(ctx, "candidates", action.CommandPattern)
	return err
}

func (e *exploration) addLeads(openers []string) {
	for _, c := range slices.Backward(e.offered) {
		if !e.known[c.name] {
			e.known[c.name] = true
			e.leads = append(e.leads, lead{c.name, openers})
		}
	}
}

func (e *exploration) find(name string) (control, bool) {
	i := slices.IndexFunc(e.offered, func(c control) bool { return c.name == name })
	if i < 0 {
		return control{}, false
	}
	return e.offered[i], true
}

func (e *exploration) try(ctx context.Context, l lead) error {
	c, found, err := e.reach(ctx, l)
	if err == nil && !found && e.touched {
		if err = e.reload(ctx); err == nil {
			c, found, err = e.reach(ctx, l)
		}
	}
	if err != nil || !found {
		return err
	}
	left, err := e.clickAndNote(ctx, c)
	if err != nil {
		return err
	}
	// What another route draws is that page's, not this one's.
	if left {
		return e.goHome(ctx)
	}
	if _, err := e.collect(ctx); err != nil {
		return err
	}
	e.addLeads(append(slices.Clone(l.openers), l.name))
	return nil
}

// reach finds a lead's element, and opens the menus that hold it if they have closed.
func (e *exploration) reach(ctx context.Context, l lead) (control, bool, error) {
	for i, opener := range l.openers {
		onOffer := func(name string) bool { _, found := e.find(name); return found }
		if onOffer(l.name) {
			break
		}
		if c, found := e.find(opener); found && !slices.ContainsFunc(l.openers[i+1:], onOffer) {
			if _, err := e.clickAndNote(ctx, c); err != nil {
				return control{}, false, err
			}
		}
	}
	c, found := e.find(l.name)
	return c, found, nil
}

// clickAndNote yields the addresses that a click tries, and reports whether the app went to one.
func (e *exploration) clickAndNote(ctx context.Context, c control) (left bool, err error) {
	p, t := e.page, e.page.Tab
	e.touched = true
	if err := p.click(ctx, c); err != nil {
		return false, err
	}
	var tried struct {
		Attempts []string
		URL      string
	}
	err = p.Read(ctx, func(ctx context.Context) error { return unlessStale(t.Ask(ctx, c.frame, &tried, "attempts")) })
	if err != nil {
		return false, err
	}
	for _, address := range slices.Concat(tried.Attempts, p.Navigation.Explore(), []string{p.URL}) {
		if address == e.home || address == e.home+"#" {
			continue
		}
		if _, err := e.handOver([]selectors.Match{{Value: address, Text: c.label(), Base: e.home}}); err != nil {
			return false, err
		}
	}
	return p.URL != e.home && p.URL != e.home+"#", e.survey(ctx)
}

// goHome takes the app back as the Back button would. If that does not restore the page, a later lead reloads it.
func (e *exploration) goHome(ctx context.Context) error {
	p := e.page
	err := p.Read(ctx, func(ctx context.Context) error {
		if err := p.Tab.Ask(ctx, p.Tab.MainFrame(), nil, "move", e.home, "history"); err != nil {
			return err
		}
		return p.Settle(ctx, nil)
	})
	if err != nil {
		return err
	}
	if err := e.survey(ctx); err != nil {
		return err
	}
	// An app that ignores history still shows the other route, whose links must not be collected.
	if slices.ContainsFunc(e.offered, func(c control) bool { return !e.known[c.name] }) {
		return e.reload(ctx)
	}
	return nil
}

func (e *exploration) reload(ctx context.Context) error {
	if err := e.page.Reload(ctx); err != nil {
		return err
	}
	e.touched = false
	return e.survey(ctx)
}
