package visit

import (
	"context"
	"errors"

	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/internal/engine/chrome/interact"
	"github.com/yoink-browser/yoink/internal/page/gather"
)

// Fields are compiled fields. Their lists keep all that a page's scrolling and clicking pass.
type Fields struct {
	*fields.Set
	specs map[string]fields.Field
}

// CompileFields is fields.Compile.
func CompileFields(specs map[string]fields.Field) (*Fields, error) {
	set, err := fields.Compile(specs)
	return &Fields{set, specs}, err
}

// Watch must be called once the page is loaded. The lists say whether paginating has led on.
func (f *Fields) Watch(v *Visit) {
	lists := State[gather.Lists](v)
	*lists = gather.Lists{}
	if !gather.HasList(f.specs) {
		return
	}
	v.Page.Watch("fields", func(ctx context.Context, isFirst bool) (interact.Progress, error) {
		if isFirst {
			*lists = gather.Lists{}
		}
		result, err := f.Set.Read(ctx, CurrentPage{v.Page}, nil)
		if _, isMissing := errors.AsType[*fields.MissingError](err); err != nil && !isMissing {
			return interact.Neutral, err
		}
		switch {
		case lists.Add(f.specs, result):
			return interact.Advanced, nil
		case f.NeedsResponses():
			return interact.Neutral, nil
		}
		return interact.Stalled, nil
	})
}

// Read returns the fields of the page, after its scrolling and clicking.
func (f *Fields) Read(ctx context.Context, v *Visit) (map[string]any, error) {
	if err := v.Page.Unfold(ctx); err != nil {
		return nil, err
	}
	var responses []fields.Response
	if f.NeedsResponses() {
		for _, response := range v.Page.Responses(ctx) {
			responses = append(responses, fields.Response{URL: response.URL, Body: response.Body})
		}
	}
	result, err := f.Set.Read(ctx, CurrentPage{v.Page}, responses)
	v.Warnings = append(v.Warnings, result.Warnings...)
	if _, missing := errors.AsType[*fields.MissingError](err); missing {
		return nil, Lasting(err)
	} else if err != nil {
		return nil, Reading(err)
	}
	if spec := v.Page.Spec(); spec.Scroll || spec.Click != nil {
		State[gather.Lists](v).Add(f.specs, result)
	}
	return result.Data, nil
}
