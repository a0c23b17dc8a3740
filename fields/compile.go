package fields

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/selectors"
)

const deepestNesting = 8

// A Set is fields that have been checked. It is safe for concurrent use.
type Set struct {
	fields    []*field
	responses []filters.Pattern
	warnings  []string
}

// A SpecError says what is wrong with a Field.
type SpecError struct {
	// Field has the names from the outermost field to the faulty one.
	Field []string
	Err   error
}

func (e *SpecError) Error() string {
	return fmt.Sprintf("field %q: %v", strings.Join(e.Field, "."), e.Err)
}

func (e *SpecError) Unwrap() error { return e.Err }

// A source is where a field's values come from.
type source int

const (
	noSource source = iota
	fromElements
	fromJSON
)

type field struct {
	Field
	name   string
	source source
	// selector is joined to the parent's, if isNested.
	selector           *selectors.Selector
	isNested, isInList bool
	regex              *regexp.Regexp
	response           filters.Pattern
	path               []string
	children           []*field
}

// Compile checks fields, which are keyed by their names. An error is a *SpecError.
func Compile(fields map[string]Field) (*Set, error) {
	set := &Set{}
	var err error
	if set.fields, err = set.compileAll(fields, nil, &field{}); err != nil {
		return nil, err
	}
	return set, nil
}

// Warnings returns what is allowed but looks like a slip.
func (s *Set) Warnings() []string { return s.warnings }

// NeedsResponses reports whether a field reads what the page fetched, which takes a browser.
func (s *Set) NeedsResponses() bool { return len(s.responses) > 0 }

// WantsResponse reports whether the response from url should be kept for Read.
func (s *Set) WantsResponse(url string) bool {
	return slices.ContainsFunc(s.responses, func(p filters.Pattern) bool { return p.Match(url) })
}

func (s *Set) compileAll(specs map[string]Field, above []string, parent *field) (fields []*field, err error) {
	for _, name := range slices.Sorted(maps.Keys(specs)) {
		f, names := &field{Field: specs[name], name: name}, append(slices.Clip(above), name)
		if err := cmp.Or(f.findSource(parent.source), f.checkType(), f.parse()); err != nil {
			return nil, &SpecError{names, err}
		}
		f.nestIn(parent)
		if len(names) > deepestNesting {
			return nil, &SpecError{names, fmt.Errorf("fields may nest %d deep", deepestNesting)}
		}
		if f.Response != "" {
			s.responses = append(s.responses, f.response)
			if warning := f.response.Warning(); warning != "" {
				s.warnings = append(s.warnings, fmt.Sprintf("field %q: %s", strings.Join(names, "."), warning))
			}
		}
		if f.children, err = s.compileAll(f.Fields, names, f); err != nil {
			return nil, err
		}
		fields = append(fields, f)
	}
	return fields, nil
}

func (f *field) findSource(parent source) error {
	sources := slices.DeleteFunc([]string{f.Selector, f.JSONLD, f.Response}, func(s string) bool { return s == "" })
	switch {
	case f.name == "":
		return errors.New("it needs a name")
	case len(sources) > 1:
		return errors.New("it can have only one of selector, jsonld and response")
	case f.Selector != "" && parent == fromJSON:
		return errors.New("its parent reads JSON, so it takes a path and not a selector")
	case f.Selector != "":
		f.source = fromElements
	case len(sources) == 1:
		f.source = fromJSON
	case parent == noSource:
		return errors.New("it needs a selector, jsonld or response")
	default:
		f.source = parent
	}
	switch {
	case f.Path != "" && (f.source == fromElements || f.JSONLD != ""):
		return errors.New("path goes with response, or in the fields of a parent that reads JSON")
	case f.Attribute != "" && f.source == fromJSON:
		return errors.New("attribute goes with selector, and JSON has none")
	}
	return nil
}

// nestIn joins the field's selector to its parent's.
func (f *field) nestIn(parent *field) {
	// Only the first element has its fields read, so the others need not be searched.
	if f.selector != nil && len(f.Fields) > 0 && !f.All {
		// A * capture takes no nth=.
		if first, err := selectors.Parse(f.Selector + " >> nth=0"); err == nil {
			f.selector = first
		}
	}
	f.isNested, f.isInList = f.source == fromElements && parent.selector != nil, parent.All || parent.isInList
	if f.isNested {
		f.selector = parent.selector.Each(f.selector)
	}
}

func (f *field) checkType() error {
	switch {
	case !slices.Contains([]Type{"", Text, Plain, Number, URL, HTML, Markdown, Exists}, f.Type):
		return fmt.Errorf("%q is not a type: choose from text, plain, number, url, html, markdown, exists", f.Type)
	case len(f.Fields) > 0 && f.Attribute+f.Regex+string(f.Type) != "":
		return errors.New("it has fields, so attribute, regex and type belong to them")
	case f.Type == Exists && f.All:
		return errors.New("the type exists gives one answer, so it can't have all")
	case f.Type == HTML && (f.Attribute != "" || f.source == fromJSON):
		return errors.New("the type html reads an element, not an attribute or JSON")
	}
	return nil
}

func (f *field) parse() (err error) {
	if f.Selector != "" {
		if f.selector, err = selectors.Parse(f.Selector); err != nil {
			return err
		}
	}
	if f.Regex != "" {
		if f.regex, err = regexp.Compile(f.Regex); err != nil {
			return fmt.Errorf("regex: %w", err)
		}
	}
	if f.Response != "" {
		if f.response, err = filters.Parse(f.Response); err != nil {
			return fmt.Errorf("response: %w", err)
		}
	}
	if path := cmp.Or(f.JSONLD, f.Path); path != "" {
		if f.path = strings.Split(path, "."); slices.Contains(f.path, "") || strings.ContainsAny(path, "[]") {
			return fmt.Errorf("%q is not a path: write names and numbers with a dot between them, as in offers.0.price", path)
		}
	}
	return nil
}
