package fields

import (
	"bytes"
	"encoding/json"
	"errors"
	"html"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func (r *reader) jsonItems(f *field, name string, parent item) (items []item, err error) {
	linked := plainJSON
	add := func(values []any) {
		for _, value := range values {
			// Templates escape JSON-LD as they do HTML.
			if text, is := value.(string); is && linked != nil && f.Type != Markdown {
				value = entity.ReplaceAllStringFunc(text, html.UnescapeString)
			}
			items = append(items, item{value: value, place: place{base: r.page.URL()}, linked: linked})
		}
	}
	switch {
	case f.JSONLD != "":
		if err := r.readLinkedData(); err != nil {
			return nil, err
		}
		linked = r.linked
		for _, node := range r.linked.ofType(f.path[0], f.All) {
			add(r.linked.follow(node, f.path[1:], true))
		}
		if items == nil && r.linked.broken {
			r.warn(name, errors.New("the page has JSON-LD that is not valid JSON"))
		}
	case f.Response != "":
		responses := slices.Clone(r.responses)
		if !f.All {
			slices.Reverse(responses)
		}
		for _, response := range responses {
			if !f.response.Match(response.URL) {
				continue
			}
			if body, err := decode(response.Body); err != nil {
				r.warn(name, errors.New("a response that matches is not JSON"))
			} else {
				add(plainJSON.follow(body, f.path, f.wantsItems()))
			}
		}
	default:
		linked = parent.linked
		add(linked.follow(parent.value, f.path, f.wantsItems() || linked != nil))
	}
	return items, nil
}

// wantsItems reports whether a list at the end of the path stands for its items, and is not itself the value.
func (f *field) wantsItems() bool {
	return f.All || f.Type != "" || f.regex != nil || len(f.children) > 0
}

func decode(data []byte) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\uFEFF"))))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// linkedData is a page's JSON-LD.
type linkedData struct {
	// levels has every object, by how deep it is nested.
	levels [][]map[string]any
	byID   map[string]map[string]any
	broken bool
}

// plainJSON follows paths in JSON that has no references.
var plainJSON *linkedData

func (r *reader) readLinkedData() error {
	if r.linked != nil {
		return nil
	}
	scripts, err := r.attributes(`script[type^="application/ld+json" i]`, "")
	if err != nil {
		return err
	}
	r.linked = &linkedData{byID: map[string]map[string]any{}}
	var level []any
	for _, script := range scripts {
		// Old templates wrap the JSON in a comment or in CDATA.
		script = strings.TrimLeft(strings.Replace(script, "<![CDATA[", "", 1), "<!-/* ")
		value, err := decode([]byte(script))
		r.linked.broken = r.linked.broken || err != nil && script != ""
		level = append(level, value)
	}
	for len(level) > 0 {
		var next []any
		r.linked.levels = append(r.linked.levels, nil)
		for _, value := range level {
			next = r.linked.add(value, next)
		}
		level = next
	}
	return nil
}

// add notes the objects in value, and appends their properties to next.
func (d *linkedData) add(value any, next []any) []any {
	switch value := value.(type) {
	case []any:
		for _, member := range value {
			next = d.add(member, next)
		}
	case map[string]any:
		d.levels[len(d.levels)-1] = append(d.levels[len(d.levels)-1], value)
		if id, ok := value["@id"].(string); ok && len(value) > len(d.byID[id]) {
			d.byID[id] = value
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if key == "@graph" {
				next = d.add(value[key], next)
			} else {
				next = append(next, value[key])
			}
		}
	}
	return next
}

// ofType returns the outermost objects of a type, or all of them. What a page's own product lacks is not taken from those that it mentions.
func (d *linkedData) ofType(name string, all bool) (nodes []map[string]any) {
	for _, level := range d.levels {
		for _, node := range level {
			if hasType(node, name) {
				nodes = append(nodes, node)
			}
		}
		if nodes != nil && !all {
			break
		}
	}
	return nodes
}

// entity needs its semicolon, which spares a query such as ?a&copy=1.
var entity = regexp.MustCompile(`&#?\w+;`)

// hasType takes "Product", "schema:Product" and "https://schema.org/Product" alike.
func hasType(node map[string]any, want string) bool {
	types, isList := node["@type"].([]any)
	if !isList {
		types = []any{node["@type"]}
	}
	return slices.ContainsFunc(types, func(value any) bool {
		name, _ := value.(string)
		return strings.EqualFold(name[strings.LastIndexAny(name, "/:#")+1:], want)
	})
}

// follow returns the values at the end of a path, less nulls. With spread, a list there gives its items.
func (d *linkedData) follow(value any, path []string, spread bool) (found []any) {
	value = d.resolve(value)
	list, isList := value.([]any)
	if len(path) == 0 && (!isList || !spread) {
		if value == nil {
			return nil
		}
		return []any{value}
	}
	if isList {
		if len(path) > 0 {
			if index, err := strconv.Atoi(path[0]); err == nil {
				if index < 0 || index >= len(list) {
					return nil
				}
				return d.follow(list[index], path[1:], spread)
			}
			if path[0] == "*" {
				path = path[1:]
			}
		}
		for _, member := range list {
			found = append(found, d.follow(member, path, spread && len(path) > 0)...)
		}
		return found
	}
	object, _ := value.(map[string]any)
	if child, ok := object[path[0]]; ok {
		return d.follow(child, path[1:], spread)
	}
	// JSON-LD writes a list of one as the item alone.
	if d != nil && (path[0] == "0" || path[0] == "*") {
		return d.follow(value, path[1:], spread)
	}
	return nil
}

// resolve replaces a reference by the node that it names, and a value object by its value.
func (d *linkedData) resolve(value any) any {
	object, ok := value.(map[string]any)
	if !ok || d == nil {
		return value
	}
	if literal, ok := object["@value"]; ok {
		return literal
	}
	if id, ok := object["@id"].(string); ok && len(object) <= 2 && d.byID[id] != nil {
		return d.byID[id]
	}
	return value
}
