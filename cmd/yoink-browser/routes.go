package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/app/job"
)

// A routePlan turns the link flags and a job file's routes into a crawl's router.
type routePlan struct {
	// flags is the selection of pages that have no route. Its scope holds for the whole crawl.
	flags    *selection
	router   crawl.Router
	includes []filters.Pattern
	// startSelectors are those that the default handler follows.
	startSelectors []string
	// stored is what a checkpoint keeps, from which a worker makes the same plan.
	stored      map[string]string
	screenshot  string
	screenshots atomic.Int32
}

const routesKey = "routes"

func (a *app) planRoutes(flags job.Follow, routes map[string]job.Route, render string) (*routePlan, error) {
	whole, err := a.compile(flags, render)
	if err != nil {
		return nil, err
	}
	plan := &routePlan{flags: whole, includes: whole.includes, startSelectors: []string{whole.Selector}, router: crawl.Router{Routes: map[string]crawl.Handler{}}}
	unrouted := *whole
	unrouted.Filter = nil
	plan.router.Default = plan.handler([]*selection{&unrouted}, nil)
	for _, label := range slices.Sorted(maps.Keys(routes)) {
		route := routes[label]
		var follows []*selection
		for i, entry := range route.Follow {
			var s *selection
			if route.Follow[i], err = withHookSource(entry); err == nil {
				s, err = a.compile(inherit(route.Follow[i], flags), render)
			}
			if err != nil {
				return nil, usagef("the job file, line %d: %s", entry.Line, strings.TrimPrefix(err.Error(), "--"))
			}
			follows, plan.includes = append(follows, s), append(plan.includes, s.includes...)
		}
		for name, selector := range route.Fields {
			if _, err := checkedSelector(selector, render); err != nil {
				return nil, usagef("the job file, route %s at line %d, field %s: %w", label, route.Line, name, err)
			}
		}
		if plan.router.Routes[label] = plan.handler(follows, route.Fields); label == job.DefaultRoute {
			plan.router.Default, plan.startSelectors = plan.router.Routes[label], nil
			for _, follow := range follows {
				plan.startSelectors = append(plan.startSelectors, follow.Selector)
			}
		}
	}
	plan.stored, err = storePlan(flags, routes)
	return plan, err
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

func (p *routePlan) applyTo(opts *crawl.Options) {
	opts.Router, opts.Job = p.router, p.stored
	opts.Filter, opts.Strategy, opts.KeepFragments = p.flags.Filter, p.flags.Strategy, p.flags.KeepFragments
}

func (p *routePlan) handler(follows []*selection, fields map[string]string) crawl.Handler {
	names := slices.Sorted(maps.Keys(fields))
	return func(ctx context.Context, page *crawl.Page) error {
		// Fields come first, since following may scroll and click.
		for _, name := range names {
			text, found, err := page.Text(ctx, fields[name])
			var value any
			if found {
				value = text
			}
			if err := cmp.Or(err, page.Save(name, value)); err != nil {
				return err
			}
		}
		for _, follow := range follows {
			if err := page.EnqueueLinks(ctx, follow.Options); err != nil {
				return err
			}
		}
		if p.screenshot == "" || page.Depth > 0 {
			return nil
		}
		return p.shoot(ctx, page, cmp.Or(append(slices.Clone(follows), p.flags)...))
	}
}

// shoot saves a start page's screenshot, with the links of one selection.
func (p *routePlan) shoot(ctx context.Context, page *crawl.Page, s *selection) error {
	opts := s.Options
	opts.Strategy, opts.Filter = cmp.Or(opts.Strategy, p.flags.Strategy), filters.CombinedFilter{Domain: opts.Filter, URL: p.flags.Filter}
	kept, err := keptValues(ctx, page, opts, func(*extract.Request) {})
	if err != nil {
		return err
	}
	return saveScreenshot(ctx, page, s, kept, numbered(p.screenshot, int(p.screenshots.Add(1)-1)))
}

// storePlan names each setting as the user would, so that a refused resume can say which differs.
func storePlan(flags job.Follow, routes map[string]job.Route) (map[string]string, error) {
	var fields map[string]json.RawMessage
	if err := reencode(flags, &fields); err != nil {
		return nil, err
	}
	stored := map[string]string{}
	for name, value := range fields {
		stored["--"+strings.ReplaceAll(name, "_", "-")] = string(value)
	}
	if len(routes) == 0 {
		return stored, nil
	}
	var encoded json.RawMessage
	err := reencode(routes, &encoded)
	stored[routesKey] = string(encoded)
	return stored, err
}

// restorePlan is the reverse of storePlan.
func restorePlan(stored map[string]string) (flags job.Follow, routes map[string]job.Route, err error) {
	fields := map[string]json.RawMessage{}
	for name, value := range stored {
		if flag, isFlag := strings.CutPrefix(name, "--"); isFlag {
			fields[strings.ReplaceAll(flag, "-", "_")] = json.RawMessage(value)
		}
	}
	if err := cmp.Or(reencode(fields, &flags), json.Unmarshal([]byte(cmp.Or(stored[routesKey], "{}")), &routes)); err != nil {
		return flags, nil, fmt.Errorf("the checkpoint's options are damaged: %w", err)
	}
	return flags, routes, nil
}

func reencode(from, into any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(from); err != nil {
		return err
	}
	return json.Unmarshal([]byte(text.String()), into)
}
