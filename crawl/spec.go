package crawl

import (
	"fmt"
	"maps"
	"slices"

	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/selectors"
)

// A Spec is what a route asks of its pages. What it leaves out is as the crawl's options say.
//
// A page is loaded, waits for WaitFor, has its Steps done, and is scrolled and clicked. Then its record is read.
// Those four, and a field that reads a response, take a full load in the browser. Other routes keep their shortcuts.
type Spec struct {
	// Fields join Options.Fields in the record's data.
	Fields map[string]fields.Field `json:"fields,omitempty"`
	// WaitFor, Click and Scroll are browser.Options'.
	WaitFor string `json:"wait_for,omitempty"`
	Click   string `json:"click,omitempty"`
	Scroll  *bool  `json:"scroll,omitempty"`
	Steps   []Step `json:"steps,omitempty"`
	// Content and Without are Options'.
	Content string `json:"content,omitempty"`
	Without string `json:"without,omitempty"`
}

// A pageSpec is a Spec with the options filled in, compiled.
type pageSpec struct {
	live.Spec
	markdown         bool
	content, without *selectors.Selector
	// fields is nil if there are none.
	fields *fields.Set
	// readWith is Record.ReadWith for a page whose links were simply followed.
	readWith string
}

// pageSpecs has the spec of every label.
type pageSpecs struct {
	byLabel  map[string]*pageSpec
	fallback *pageSpec
}

func (s pageSpecs) of(label string) *pageSpec {
	if spec := s.byLabel[label]; spec != nil {
		return spec
	}
	return s.fallback
}

func compileSpecs(o Options, loader *pageload.Loader) (specs pageSpecs, err error) {
	plain, err := Spec{}.compile(o, loader)
	if err != nil {
		return specs, optionsError{err}
	}
	specs.byLabel = map[string]*pageSpec{}
	for label := range o.Router.Routes {
		specs.byLabel[label] = plain
	}
	for _, label := range slices.Sorted(maps.Keys(o.Router.Specs)) {
		if specs.byLabel[label], err = o.Router.Specs[label].compile(o, loader); err != nil {
			return specs, badOptions("route %s: %w", label, err)
		}
	}
	if specs.fallback, err = o.Router.DefaultSpec.compile(o, loader); err != nil {
		return specs, badOptions("the default route: %w", err)
	}
	var warnings []string
	for _, spec := range append(slices.Collect(maps.Values(specs.byLabel)), specs.fallback) {
		if spec.fields != nil {
			warnings = append(warnings, spec.fields.Warnings()...)
		}
	}
	for _, warning := range slices.Compact(slices.Sorted(slices.Values(warnings))) {
		o.Logger.Warn(warning)
	}
	return specs, nil
}

func (s Spec) compile(o Options, loader *pageload.Loader) (_ *pageSpec, err error) {
	spec := &pageSpec{Spec: loader.Spec(), readWith: s.fingerprint(o)}
	// Of two that go into one place, the later wins.
	for _, option := range []struct {
		name, source string
		into         **selectors.Selector
	}{
		{"Options.Content", o.Content, &spec.content}, {"Options.Without", o.Without, &spec.without},
		{"content", s.Content, &spec.content}, {"without", s.Without, &spec.without},
		{"wait-for", s.WaitFor, &spec.WaitFor}, {"click", s.Click, &spec.Click},
	} {
		if option.source == "" {
			continue
		}
		if *option.into, err = selectors.Parse(option.source); err != nil {
			return nil, fmt.Errorf("%s: %w", option.name, err)
		}
	}
	if s.Scroll != nil {
		spec.Scroll = *s.Scroll
	}
	spec.markdown = o.Markdown || spec.content != nil || spec.without != nil
	spec.AsDrawn = spec.markdown
	if spec.Steps, err = compileSteps(s.Steps); err != nil {
		return nil, err
	}
	if len(o.Fields)+len(s.Fields) > 0 {
		all := map[string]fields.Field{}
		maps.Copy(all, o.Fields)
		maps.Copy(all, s.Fields)
		if spec.fields, err = fields.Compile(all); err != nil {
			return nil, err
		}
		if spec.fields.NeedsResponses() {
			spec.WantsResponse = spec.fields.WantsResponse
		}
	}
	if err := loader.Accepts(spec.Spec); err != nil {
		return nil, err
	}
	// As a step, the wait comes after the look for a sign-in form, on which it would only run out of time.
	if o.Login != nil && spec.WaitFor != nil {
		wait := live.Step{Name: "wait-for " + spec.WaitFor.String(), Action: live.WaitFor, Selector: spec.WaitFor}
		spec.Steps, spec.WaitFor = slices.Insert(spec.Steps, 0, wait), nil
	}
	return spec, nil
}
