package crawl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/feature/content"
	"github.com/yoink-browser/yoink/internal/feature/rows"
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
	// These are Options'.
	Each     string `json:"each,omitempty"`
	Paginate bool   `json:"paginate,omitempty"`
	Product  bool   `json:"product,omitempty"`
	Content  string `json:"content,omitempty"`
	Without  string `json:"without,omitempty"`
}

// A pageSpec is a Spec with the options filled in, compiled.
type pageSpec struct {
	visit.Spec
	content content.Spec
	rows    *rows.Spec
	product bool
	// fields are those of the page or of its rows, or nil.
	fields *visit.Fields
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

func (s pageSpecs) visitOf(label string) visit.Spec { return s.of(label).Spec }

func (s pageSpecs) contentOf(label string) content.Spec { return s.of(label).content }

func (s pageSpecs) rowsOf(label string) *rows.Spec { return s.of(label).rows }

func (s pageSpecs) hasProduct(label string) bool { return s.of(label).product }

func (s pageSpecs) hasMarkdown(label string) bool { return s.of(label).content.Markdown }

func compileSpecs(o Options, loader *pageload.Loader) (specs pageSpecs, err error) {
	plain, err := Spec{}.compile(o, loader)
	if err != nil {
		return specs, &OptionError{Err: err}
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
	spec := &pageSpec{Spec: visit.Spec{Spec: loader.Spec(), Fingerprint: s.fingerprint(o)}}
	// Of two that go into one place, the later wins.
	for _, option := range []struct {
		name, source string
		into         **selectors.Selector
	}{
		{"Options.Content", o.Content, &spec.content.Parts}, {"Options.Without", o.Without, &spec.content.Without},
		{"content", s.Content, &spec.content.Parts}, {"without", s.Without, &spec.content.Without},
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
	spec.Paginate = o.Paginate || s.Paginate
	spec.Scroll = spec.Scroll || spec.Paginate
	spec.content.Markdown = o.Markdown || spec.content.Parts != nil || spec.content.Without != nil
	spec.product = o.Product || s.Product
	spec.AsDrawn = spec.content.Markdown || spec.product
	if spec.Steps, err = compileSteps(s.Steps); err != nil {
		return nil, err
	}
	all := map[string]fields.Field{}
	maps.Copy(all, o.Fields)
	maps.Copy(all, s.Fields)
	if err := spec.compileFields(all, cmp.Or(s.Each, o.Each)); err != nil {
		return nil, err
	}
	if err := loader.Accepts(spec.Spec.Spec); err != nil {
		return nil, err
	}
	// As a step, the wait comes after the look for a sign-in form, on which it would only run out of time.
	if o.Login != nil && spec.WaitFor != nil {
		wait := live.Step{Name: "wait-for " + spec.WaitFor.String(), Action: live.WaitFor, Selector: spec.WaitFor}
		spec.Steps, spec.WaitFor = slices.Insert(spec.Steps, 0, wait), nil
	}
	return spec, nil
}

func (s *pageSpec) compileFields(all map[string]fields.Field, each string) (err error) {
	switch {
	case each != "":
		if s.rows, err = rows.Compile(each, all); err != nil {
			return fmt.Errorf("Options.Each: %w", err)
		}
		s.fields, s.AsDrawn = s.rows.Fields, s.AsDrawn || len(all) == 0
	case len(all) > 0:
		if s.fields, err = visit.CompileFields(all); err != nil {
			return err
		}
		s.content.Fields = s.fields
	}
	if s.fields != nil && s.fields.NeedsResponses() {
		s.WantsResponse = s.fields.WantsResponse
	}
	return nil
}
