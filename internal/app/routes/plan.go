// Package routes turns the link flags and a job file's routes into a crawl's router.
package routes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/job"
	"github.com/yoink-browser/yoink/internal/app/selection"
	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/load"
)

// A Plan says what a crawl does with each page.
type Plan struct {
	// Includes are the include patterns of every selection.
	Includes []filters.Pattern
	// StartSelectors are those that the default handler follows.
	StartSelectors []string
	// ScreenshotPath, if set, is where the start pages' screenshots go.
	ScreenshotPath string

	// flags is the selection of pages that have no route. Its scope holds for the whole crawl.
	flags  *selection.Selection
	routes map[string]job.Route
	router crawl.Router
	// stored is what a checkpoint keeps, from which a worker makes the same plan.
	stored      map[string]string
	screenshots atomic.Int32
}

// NewPlan checks and compiles every selection and field.
func NewPlan(flags job.Follow, routes map[string]job.Route, render load.Render, messages *console.Console) (*Plan, error) {
	whole, err := selection.Compile(flags, render, messages)
	if err != nil {
		return nil, err
	}
	plan := &Plan{flags: whole, routes: routes, Includes: whole.Includes, StartSelectors: []string{whole.Selector}}
	plan.router = crawl.Router{Name: "job file", Routes: map[string]crawl.Handler{}, Specs: map[string]crawl.Spec{}}
	unrouted := *whole
	unrouted.Filter = nil
	plan.router.Default = plan.handler([]*selection.Selection{&unrouted})
	for _, label := range slices.Sorted(maps.Keys(routes)) {
		route := routes[label]
		var follows []*selection.Selection
		for i, entry := range route.Follow {
			var s *selection.Selection
			if route.Follow[i], err = selection.WithHookSource(entry); err == nil {
				s, err = selection.Compile(inherit(route.Follow[i], flags), render, messages)
			}
			if err != nil {
				return nil, usage.Errorf("the job file, line %d: %s", entry.Line, strings.TrimPrefix(err.Error(), "--"))
			}
			follows, plan.Includes = append(follows, s), append(plan.Includes, s.Includes...)
		}
		if err := checkSelectors(route.Spec, render); err != nil {
			return nil, usage.Errorf("the job file, route %s at line %d, %w", label, route.Line, err)
		}
		plan.router.Routes[label], plan.router.Specs[label] = plan.handler(follows), route.Spec
		if label == job.DefaultRoute {
			plan.router.DefaultSpec = route.Spec
			plan.router.Default, plan.StartSelectors = plan.router.Routes[label], nil
			for _, follow := range follows {
				plan.StartSelectors = append(plan.StartSelectors, follow.Selector)
			}
		}
	}
	plan.stored, err = encode(flags, routes)
	return plan, err
}

// checkSelectors refuses those that are wrong, or that need a browser if there is to be none.
func checkSelectors(spec crawl.Spec, render load.Render) error {
	sources := map[string]string{"wait-for": spec.WaitFor, "click": spec.Click, "content": spec.Content, "without": spec.Without}
	for name, field := range spec.Fields {
		sources["field "+name] = field.Selector
		if err := checkSelectors(crawl.Spec{Fields: field.Fields}, render); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if _, err := selection.ParseSelector(sources[name], render); sources[name] != "" && err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// inherit lets the Select and Shape flags stand for what a follow entry leaves out, apart from its label.
func inherit(entry, flags job.Follow) job.Follow {
	if entry.Selector+entry.CSS+entry.XPath == "" {
		entry.Selector, entry.CSS, entry.XPath = flags.Selector, flags.CSS, flags.XPath
	}
	if entry.UserData == nil {
		entry.UserData = flags.UserData
	}
	entry.Attribute, entry.Transform, entry.Limit = cmp.Or(entry.Attribute, flags.Attribute), cmp.Or(entry.Transform, flags.Transform), cmp.Or(entry.Limit, flags.Limit)
	return entry
}

// ApplyTo sets a crawl's router and scope.
func (p *Plan) ApplyTo(opts *crawl.Options) {
	opts.Router, opts.Job = p.router, p.stored
	opts.Filter, opts.Strategy, opts.KeepFragments = p.flags.Filter, p.flags.Strategy, p.flags.KeepFragments
}
