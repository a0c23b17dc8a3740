package visit

import (
	"context"
	"iter"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
)

// Unfollowed yields the page's wanted addresses that nothing has queued yet: those of its frames, embeds and objects,
// and with links also those of its links.
func (v *Visit) Unfollowed(ctx context.Context, wanted func(url string) bool, links bool) iter.Seq2[*extract.Request, error] {
	places := []extract.Options{{Selector: "iframe[src], embed[src]", Attribute: "src"}, {Selector: "object[data]", Attribute: "data"}}
	if links {
		places = append([]extract.Options{{}}, places...)
	}
	return func(yield func(*extract.Request, error) bool) {
		followed := map[string]bool{}
		for _, batch := range v.Found {
			for _, request := range batch.Requests {
				followed[request.UniqueKey] = true
			}
		}
		for _, opts := range places {
			opts.Strategy, opts.Filter = filters.All, filters.Func(wanted)
			for request, err := range extract.All(ctx, CurrentPage{Page: v.Page}, opts) {
				if err != nil {
					yield(nil, err)
					return
				}
				if !followed[request.UniqueKey] && !yield(request, nil) {
					return
				}
				followed[request.UniqueKey] = true
			}
		}
	}
}
