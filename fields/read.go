package fields

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/page/jsonld"
	"github.com/yoink-browser/yoink/selectors"
)

// A Page is what fields are read from. It has the methods of extract.Page, and must not change while it is read.
type Page interface {
	URL() string
	Matches(ctx context.Context, selector *selectors.Selector, attribute string) iter.Seq2[selectors.Match, error]
}

// A Response is JSON that a page fetched.
type Response struct {
	URL  string
	Body []byte
}

// A Result is what Read found.
type Result struct {
	// Data has every field, by name.
	Data map[string]any
	// Warnings say why a value that is on the page could not be read. There is one for a field at most.
	Warnings []string
	// Items has the selectors.Match.Item of each value of a list, by the field's name with its parents', such as table.rows.
	// It lacks the lists that are inside another list.
	Items map[string][]string
}

// A MissingError names the required fields that a page lacks.
type MissingError struct{ Fields []string }

func (e *MissingError) Error() string {
	if len(e.Fields) == 1 {
		return fmt.Sprintf("the required field %s has no value", e.Fields[0])
	}
	return fmt.Sprintf("the required fields %s have no value", strings.Join(e.Fields, ", "))
}

// Read reads the fields from a page and its responses, which are in the order of their requests.
// With a *MissingError the Result is complete. Any other error wraps the page's, such as selectors.ErrNeedsBrowser.
func (s *Set) Read(ctx context.Context, page Page, responses []Response) (Result, error) {
	r := &reader{ctx: ctx, page: page, responses: responses, warned: map[string]bool{}, nested: map[*field]map[place][]item{}}
	r.items = map[string][]string{}
	data, err := r.object(s.fields, "", item{})
	if err != nil {
		return Result{}, err
	}
	if len(r.missing) > 0 {
		err = &MissingError{r.missing}
	}
	return Result{data, r.warnings, r.items}, err
}

// A reader is one call of Read.
type reader struct {
	ctx       context.Context
	page      Page
	responses []Response
	// language and linked are read from the page when they are first needed.
	language *string
	linked   *jsonld.Graph
	// nested has the elements of each field that has been read, by their parent.
	nested map[*field]map[place][]item

	items             map[string][]string
	missing, warnings []string
	warned            map[string]bool
}

// An item is one thing that a field's source gave.
type item struct {
	// value is a string from an element, or any value from JSON.
	value any
	// The base of place is what a URL in the value is relative to.
	place
	// linked is set if the value is JSON-LD.
	linked *jsonld.Graph
	key    string
}

func (r *reader) object(fields []*field, prefix string, parent item) (map[string]any, error) {
	object := make(map[string]any, len(fields))
	for _, f := range fields {
		name := prefix + f.name
		values, err := r.values(f, name, parent)
		if err != nil {
			return nil, err
		}
		var value any
		switch {
		case f.Type == Exists:
			value = len(values) > 0
		case f.All:
			value = values
		case len(values) > 0:
			value = values[0]
		}
		object[f.name] = value
		if f.Required && !slices.ContainsFunc(values, func(v any) bool { return v != nil && v != "" }) && !slices.Contains(r.missing, name) {
			r.missing = append(r.missing, name)
		}
	}
	return object, nil
}

// values returns a field's first value, or all of them.
func (r *reader) values(f *field, name string, parent item) ([]any, error) {
	find := r.elements
	if f.source == fromJSON {
		find = r.jsonItems
	}
	items, err := find(f, name, parent)
	if err != nil {
		return nil, fmt.Errorf("field %q: %w", name, err)
	}
	values := []any{}
	for _, it := range items {
		var value any
		found := true
		if len(f.children) > 0 {
			value, err = r.object(f.children, name+".", it)
		} else if value, found, err = r.convert(f, name, it); err != nil {
			err = fmt.Errorf("field %q: %w", name, err)
		}
		if err != nil {
			return nil, err
		}
		if !found {
			continue
		}
		values = append(values, value)
		if !f.All {
			break
		}
		if !f.isInList {
			r.items[name] = append(r.items[name], it.key)
		}
	}
	return values, nil
}

func (r *reader) warn(name string, problem error) {
	if !r.warned[name] {
		r.warned[name] = true
		r.warnings = append(r.warnings, fmt.Sprintf("field %q: %v", name, problem))
	}
}
