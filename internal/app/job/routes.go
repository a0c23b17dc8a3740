package job

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/yoink-browser/yoink/crawl"
)

// DefaultRoute takes the pages whose label has no route of its own.
const DefaultRoute = "default"

// A Route says what to do with the pages of one label. Checkpoints store its JSON form.
type Route struct {
	Follow []Follow `json:"follow,omitempty"`
	crawl.Spec
	// Line is where the job file has the route, for errors.
	Line int `json:"-"`
}

// A Follow is one selection of links to follow. Its fields mean what extract's flags do.
type Follow struct {
	Selector       string          `json:"selector,omitempty"`
	CSS            string          `json:"css,omitempty"`
	XPath          string          `json:"xpath,omitempty"`
	Attribute      string          `json:"attribute,omitempty"`
	Label          string          `json:"label,omitempty"`
	BaseURL        string          `json:"base_url,omitempty"`
	Transform      string          `json:"transform,omitempty"`
	Strategy       string          `json:"strategy,omitempty"`
	UserData       json.RawMessage `json:"user_data,omitempty"`
	Limit          int             `json:"limit,omitempty"`
	KeepFragments  bool            `json:"keep_fragments,omitempty"`
	Include        []string        `json:"include,omitempty"`
	Exclude        []string        `json:"exclude,omitempty"`
	SkipExtensions []string        `json:"skip_extensions,omitempty"`
	AllowedDomains []string        `json:"allowed_domains,omitempty"`
	// Line is where the job file has the entry, for errors.
	Line int `json:"-"`
}

func (d *document) routes(e entry) (map[string]Route, error) {
	labels, err := d.mapping(e.value, "routes")
	if err != nil || len(labels) == 0 {
		return nil, err
	}
	routes := map[string]Route{}
	for _, label := range labels {
		if routes[label.key], err = d.route(label); err != nil {
			return nil, err
		}
	}
	for _, label := range labels {
		for _, follow := range routes[label.key].Follow {
			if _, ok := routes[follow.Label]; !ok && follow.Label != "" {
				return nil, d.errorAt(follow.Line, "the label %q names no route%s",
					follow.Label, choices(follow.Label, slices.Sorted(maps.Keys(routes))))
			}
		}
	}
	return routes, nil
}

func (d *document) route(label entry) (Route, error) {
	route := Route{Line: label.line}
	err := d.readKeys(label.value, "a route", map[string]func(entry) error{
		"follow": into(&route.Follow, d.follows), "fields": into(&route.Fields, d.fields), "steps": into(&route.Steps, d.steps),
		"wait-for": into(&route.WaitFor, d.selector), "click": into(&route.Click, d.selector),
		"content": into(&route.Content, d.selector), "without": into(&route.Without, d.selector),
		"each": into(&route.Each, d.selector), "paginate": into(&route.Paginate, d.boolean), "product": into(&route.Product, d.boolean),
		"scroll": func(e entry) error {
			route.Scroll = new(bool)
			return into(route.Scroll, d.boolean)(e)
		},
	})
	if err == nil && slices.ContainsFunc(route.Steps, func(step crawl.Step) bool { return variable.MatchString(step.With) }) {
		err = d.errorAt(route.Line, "a checkpoint keeps a route's steps, so they take no ${VARIABLE}: only those of login do")
	}
	return route, err
}

// readKeys gives each key of a mapping to its reader. what names the mapping in errors.
func (d *document) readKeys(node *yaml.Node, what string, readers map[string]func(entry) error) error {
	entries, err := d.options(node, what)
	if err != nil {
		return err
	}
	return d.readEntries(entries, what, readers)
}

func (d *document) readEntries(entries []entry, what string, readers map[string]func(entry) error) error {
	for _, e := range entries {
		read := readers[e.key]
		if read == nil {
			return d.errorAt(e.line, "unknown key %q in %s%s", e.key, what, choices(e.key, slices.Sorted(maps.Keys(readers))))
		}
		if err := read(e); err != nil {
			return err
		}
	}
	return nil
}

func (d *document) follows(e entry) (follows []Follow, err error) {
	if isNull(e.value) {
		return nil, nil
	}
	for _, item := range items(e) {
		follow, err := d.follow(item)
		if err != nil {
			return nil, err
		}
		follows = append(follows, follow)
	}
	return follows, nil
}

func (d *document) follow(item entry) (Follow, error) {
	f := Follow{Line: item.line}
	if isNull(item.value) {
		return f, d.errorAt(item.line, "this follow entry is empty: write {selector: a} for every link")
	}
	entries, err := d.options(item.value, "a follow entry, such as {selector: a.item},")
	if err != nil {
		return f, err
	}
	readers := map[string]func(entry) error{
		"selector": into(&f.Selector, d.selector), "css": into(&f.CSS, d.selector), "xpath": into(&f.XPath, d.scalar),
		"attribute": into(&f.Attribute, d.scalar), "label": into(&f.Label, d.scalar), "base-url": into(&f.BaseURL, d.scalar),
		"transform": into(&f.Transform, d.scalar), "strategy": into(&f.Strategy, d.scalar), "user-data": into(&f.UserData, d.rawUserData),
		"limit": into(&f.Limit, d.count), "keep-fragments": into(&f.KeepFragments, d.boolean),
		"include": into(&f.Include, d.list), "exclude": into(&f.Exclude, d.list),
		"skip-extensions": into(&f.SkipExtensions, d.commaList), "allowed-domains": into(&f.AllowedDomains, d.commaList),
	}
	if err := d.readEntries(entries, "a follow entry", readers); err != nil {
		return f, err
	}
	if f.Selector+f.CSS+f.XPath != cmp.Or(f.Selector, f.CSS, f.XPath) {
		return f, d.errorAt(f.Line, "a follow entry takes only one of selector, css and xpath")
	}
	return f, nil
}

func into[T any](field *T, read func(entry) (T, error)) func(entry) error {
	return func(e entry) (err error) {
		*field, err = read(e)
		return err
	}
}

func (d *document) count(e entry) (int, error) {
	value, err := d.scalar(e)
	if err != nil {
		return 0, err
	}
	n, err := strconv.Atoi(value)
	if err != nil || n < 0 {
		return 0, d.errorAt(e.line, "%s cannot be %q: write a whole number, 0 or more", e.key, value)
	}
	return n, nil
}

func (d *document) boolean(e entry) (bool, error) {
	value, err := d.scalar(e)
	if err != nil {
		return false, err
	}
	on, err := strconv.ParseBool(plainBool(value))
	if err != nil {
		return false, d.errorAt(e.line, "%s cannot be %q: write true or false", e.key, value)
	}
	return on, nil
}

func (d *document) commaList(e entry) ([]string, error) {
	values, err := d.list(e)
	return splitTrimmed(strings.Join(values, ","), ","), err
}
