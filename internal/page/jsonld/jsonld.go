// Package jsonld reads the schema.org data of a page.
package jsonld

import (
	"encoding/json"
	"errors"
	"html"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// A Graph is a page's linked data. A nil one follows paths in plain JSON.
type Graph struct {
	// Broken is set if a script could not be read.
	Broken bool
	// levels has every object, by how deep it is nested.
	levels [][]map[string]any
	byID   map[string]map[string]any
}

// Parse reads the texts of a page's JSON-LD scripts.
func Parse(scripts []string) *Graph {
	var values []any
	broken := false
	for _, script := range scripts {
		value, err := decode(script)
		values, broken = append(values, value), broken || err != nil && !errors.Is(err, io.EOF)
	}
	graph := Of(values)
	graph.Broken = broken
	return graph
}

// decode forgives what templates leave in a script: a wrapper of CDATA or an HTML comment, comments, and trailing commas.
func decode(script string) (value any, err error) {
	script = strings.TrimSpace(wrapper.ReplaceAllString(strings.TrimPrefix(script, "\uFEFF"), ""))
	// hujson recurses without a limit.
	if !json.Valid([]byte(script)) && strings.Count(script, "[")+strings.Count(script, "{") < mostBrackets {
		// Line breaks inside strings are common too, but a line comment needs its own.
		for _, text := range []string{script, oneLine.Replace(script)} {
			if standard, err := hujson.Standardize([]byte(text + "\n")); err == nil {
				script = string(standard)
				break
			}
		}
	}
	decoder := json.NewDecoder(strings.NewReader(script))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

const mostBrackets = 100_000

var (
	wrapper = regexp.MustCompile(`^(?:\s*(?:<!--|(?://|/\*)?\s*<!\[CDATA\[(?:\s*\*/)?))+`)
	oneLine = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ")
)

// Of makes a Graph of values that have the form of JSON-LD.
func Of(level []any) *Graph {
	d := &Graph{byID: map[string]map[string]any{}}
	for len(level) > 0 {
		var next []any
		d.levels = append(d.levels, nil)
		for _, value := range level {
			next = d.add(value, next)
		}
		level = next
	}
	return d
}

// Unescape undoes the escapes of templates, which treat JSON-LD as they do HTML.
func Unescape(text string) string { return entity.ReplaceAllStringFunc(text, html.UnescapeString) }

// add notes the objects in value, and appends their properties to next.
func (d *Graph) add(value any, next []any) []any {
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

// OfType returns the outermost objects of a type, or all of them. What a page's own product lacks is not taken from those that it mentions.
func (d *Graph) OfType(name string, all bool) (nodes []map[string]any) {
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

// Follow returns the values at the end of a path, less nulls. With spread, a list there gives its items.
func (d *Graph) Follow(value any, path []string, spread bool) (found []any) {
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
				return d.Follow(list[index], path[1:], spread)
			}
			if path[0] == "*" {
				path = path[1:]
			}
		}
		for _, member := range list {
			found = append(found, d.Follow(member, path, spread && len(path) > 0)...)
		}
		return found
	}
	object, _ := value.(map[string]any)
	if child, ok := object[path[0]]; ok {
		return d.Follow(child, path[1:], spread)
	}
	// JSON-LD writes a list of one as the item alone.
	if d != nil && (path[0] == "0" || path[0] == "*") {
		return d.Follow(value, path[1:], spread)
	}
	return nil
}

// resolve replaces a reference by the node that it names, and a value object by its value.
func (d *Graph) resolve(value any) any {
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
