// Package rows reads a page's list into its record's rows, and has a crawl follow the list to its next page.
package rows

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/selectors"
)

// Auto stands for a selector, and finds the list.
const Auto = "auto"

// A Spec says how to read the rows of a route's pages.
type Spec struct {
	// each is nil for Auto. Without fields, the columns are found.
	each    *selectors.Selector
	Fields  *visit.Fields
	columns []string
}

// listName is that of the field whose values are the rows.
const listName = "row"

// Compile takes a selector or Auto, and the fields of a row.
func Compile(each string, columns map[string]fields.Field) (spec *Spec, err error) {
	spec = &Spec{columns: slices.Sorted(maps.Keys(columns))}
	switch {
	case each == Auto && len(columns) > 0:
		return nil, errors.New("auto finds the columns too: leave the fields out, or give the items' selector, which auto prints")
	case each == Auto:
		return spec, nil
	}
	if spec.each, err = selectors.Parse(each); err != nil || len(columns) == 0 {
		return spec, err
	}
	spec.Fields, err = visit.CompileFields(map[string]fields.Field{listName: {Selector: each, All: true, Fields: columns}})
	return spec, err
}

// Feature takes the Spec of each label, which is nil for one that has no rows.
func Feature(specOf func(label string) *Spec) visit.Feature {
	lists := newLists()
	around := func(next visit.Func) visit.Func {
		return func(ctx context.Context, v *visit.Visit) error {
			if spec := specOf(v.Request.Label); spec != nil && spec.Fields == nil {
				v.Load.InFull = true
			}
			// A crawl gives each page that has an address a record of its own.
			v.Load.Spec.LeaveLinks = v.Purpose == visit.FromQueue && (v.MaxDepth == nil || *v.MaxDepth > 0)
			return next(ctx, v)
		}
	}
	loaded := func(_ context.Context, v *visit.Visit) error {
		switch spec := specOf(v.Request.Label); {
		case spec == nil:
		case spec.Fields != nil:
			spec.Fields.Watch(v)
		default:
			visit.State[reading](v).watch(v, spec, lists)
		}
		return nil
	}
	content := func(ctx context.Context, v *visit.Visit) error {
		if spec := specOf(v.Request.Label); spec != nil {
			return spec.read(ctx, v)
		}
		return nil
	}
	return visit.Feature{Around: around, Loaded: loaded, Content: content, Read: followNextPage}
}

func (s *Spec) read(ctx context.Context, v *visit.Visit) error {
	r := v.Record
	if s.Fields == nil {
		if err := visit.State[reading](v).finish(ctx); err != nil {
			return err
		}
	} else {
		data, err := s.Fields.Read(ctx, v)
		if err != nil {
			return err
		}
		values, _ := data[listName].([]any)
		for _, value := range values {
			r.Rows, r.Columns = append(r.Rows, value.(map[string]any)), s.columns
		}
	}
	switch {
	case len(r.Rows) > 0 || v.Depth > 0:
	case s.each == nil:
		v.Warn("the page has no list, so it has no rows")
	default:
		v.Warn("nothing matches Options.Each " + s.each.String() + ", so the page has no rows")
	}
	return nil
}

func followNextPage(ctx context.Context, v *visit.Visit) error {
	next := v.Page.NextPage()
	if next == "" {
		return nil
	}
	request, err := visit.Complete(&extract.Request{URL: next, Label: v.Request.Label}, v.Page.URL(), v.KeepFragments)
	if err != nil {
		return err
	}
	// It comes first, so that the next page has this one's label. All pages of a list are at one depth, so that no limit cuts it.
	batch := &visit.Batch{Batch: store.Batch{Aside: true}, IsNextPage: true}
	v.Found = slices.Insert(v.Found, 0, batch)
	reason, err := v.Follow(ctx, batch, visit.Link{Request: request, Home: v.Page.URL(), Quiet: true})
	if reason != "" {
		v.Record.Incomplete = true
		v.Warn(fmt.Sprintf("the list goes on at %s, which the crawl may not visit (%s)", weburl.Mask(next), reason))
	}
	return err
}
