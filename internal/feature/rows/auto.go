package rows

import (
	"context"
	"regexp"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/internal/engine/chrome/interact"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/page/gather"
	"github.com/yoink-browser/yoink/internal/page/listing"
	"github.com/yoink-browser/yoink/internal/page/markdown"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// mostJobsShown keeps a crawl of many kinds of list from burying its summary.
const mostJobsShown = 5

// lists has what a run has learnt of each kind of list, so that all its pages have the same columns.
type lists struct {
	mu sync.Mutex
	// byName goes by the origin and the items' selector, and byRoute has the selector of each path, for a last page with one item.
	byName  *lru.Cache[string, *listing.List]
	byRoute *lru.Cache[string, string]
	shown   map[string]bool
}

func newLists() *lists {
	l := &lists{shown: map[string]bool{}}
	l.byName, _ = lru.New[string, *listing.List](1000) // the size is positive
	l.byRoute, _ = lru.New[string, string](1000)
	return l
}

// A reading is the state of a visit.
type reading struct {
	*lists
	visit *visit.Visit
	spec  *Spec
	// each is the items' selector, and list their columns, once they are known.
	each string
	list *listing.List
	rows gather.Items[map[string]any]
}

func (r *reading) watch(v *visit.Visit, spec *Spec, all *lists) {
	*r = reading{lists: all, visit: v, spec: spec}
	v.Page.Watch("rows", func(ctx context.Context, isFirst bool) (interact.Progress, error) {
		if isFirst {
			*r = reading{lists: all, visit: v, spec: spec}
		}
		if grew, err := r.readView(ctx); err != nil || !grew {
			return interact.Stalled, err
		}
		return interact.Advanced, nil
	})
}

func (r *reading) readView(ctx context.Context) (grew bool, err error) {
	tree, err := r.visit.Page.Tree(ctx, r.spec.each)
	if err != nil {
		return false, visit.Reading(err)
	}
	items := r.itemsOf(tree)
	if len(items) == 0 {
		return false, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.list == nil {
		name := weburl.Origin(r.visit.Record.FinalURL) + " " + r.each
		r.byName.ContainsOrAdd(name, &listing.List{MayBeFlat: r.spec.each == nil})
		r.list, _ = r.byName.Get(name)
	}
	var cells []map[string]any
	var keys []string
	for _, row := range r.list.Read(tree, items) {
		cells, keys = append(cells, row.Cells), append(keys, row.Key)
	}
	return r.rows.Add(cells, keys), nil
}

// itemsOf keeps to the list that the first view had.
func (r *reading) itemsOf(tree markdown.Tree) (items []*html.Node) {
	if r.spec.each != nil {
		r.each = r.spec.each.String()
		return tree.Chosen
	}
	if r.each != "" {
		return listing.Select(tree, r.each)
	}
	route := routeOf(r.visit.Record.FinalURL)
	items, r.each = listing.Find(tree)
	if known, is := r.byRoute.Get(route); is {
		if same := listing.Select(tree, known); len(same) > 0 && (items == nil || same[0] == items[0]) {
			items, r.each = same, known
		}
	}
	if items != nil {
		r.byRoute.Add(route, r.each)
	}
	return items
}

var pageNumber = regexp.MustCompile(`(?i)/(page|p|seite)[/-]?\d+$`)

// routeOf is the same for the pages of a list.
func routeOf(url string) string {
	return weburl.Origin(url) + pageNumber.ReplaceAllString(strings.TrimSuffix(weburl.Split(url).Path, "/"), "")
}

func (r *reading) finish(ctx context.Context) error {
	if err := r.visit.Page.Unfold(ctx); err != nil {
		return err
	}
	if _, err := r.readView(ctx); err != nil || r.list == nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	record := r.visit.Record
	record.Rows, record.Columns = r.rows.All(), r.list.Columns()
	for _, row := range record.Rows {
		for _, name := range record.Columns {
			if _, has := row[name]; !has {
				row[name] = nil
			}
		}
	}
	if !r.shown[r.each] && len(r.shown) < mostJobsShown {
		r.shown[r.each] = true
		job, _ := plainjson.Marshal(struct { // plain data
			Each   string                  `json:"each"`
			Fields map[string]fields.Field `json:"fields,omitempty"`
		}{r.each, r.list.Fields()})
		r.visit.Logger.Info("to keep or change these rows, save this as a job file: " + string(job))
	}
	return nil
}
