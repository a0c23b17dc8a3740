package job

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// An entry is a key and its value, or one item of that value.
type entry struct {
	key   string
	line  int
	value *yaml.Node // never an alias
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// items returns a list's items, or else the value as the only one.
func items(e entry) []entry {
	if e.value.Kind != yaml.SequenceNode {
		return []entry{e}
	}
	list := make([]entry, len(e.value.Content))
	for i, item := range e.value.Content {
		list[i] = entry{e.key, item.Line, resolve(item)}
	}
	return list
}

// spend counts work toward the limits that keep aliases from expanding without end.
func (d *document) spend(node *yaml.Node, depth int) error {
	if d.work += 1 + len(node.Content); d.work > maxWork || depth > maxDepth {
		return d.errorAt(node.Line, "this value is too large or too deep, once its aliases are expanded")
	}
	return nil
}

// mapping returns the entries in order, with those merged in by << last. what names the mapping in errors.
func (d *document) mapping(node *yaml.Node, what string) ([]entry, error) {
	return d.entries(node, what, func(key string) string { return key }, 0)
}

// options is mapping for keys that are spelled as flags, with - or _.
func (d *document) options(node *yaml.Node, what string) ([]entry, error) {
	return d.entries(node, what, func(key string) string { return strings.ReplaceAll(key, "_", "-") }, 0)
}

func (d *document) entries(node *yaml.Node, what string, spell func(string) string, depth int) ([]entry, error) {
	if isNull(node) {
		return nil, nil
	}
	if node.Kind != yaml.MappingNode {
		return nil, d.errorAt(node.Line, `%s takes lines of the form "key: value", with a space after the colon`, what)
	}
	if err := d.spend(node, depth); err != nil {
		return nil, err
	}
	var own, merged []entry
	lines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := resolve(pair[0])
		e := entry{spell(key.Value), pair[0].Line, resolve(pair[1])}
		switch {
		case key.Kind != yaml.ScalarNode:
			return nil, d.errorAt(e.line, "a key must be a plain name: put quotes around a value that has braces")
		case key.ShortTag() == "!!merge":
			for _, item := range items(e) {
				more, err := d.entries(item.value, "<<", spell, depth+1)
				if err != nil {
					return nil, err
				}
				merged = append(merged, more...)
			}
		case lines[e.key] != 0:
			return nil, d.errorAt(e.line, "duplicate key %q: it is already on line %d", key.Value, lines[e.key])
		default:
			own, lines[e.key] = append(own, e), e.line
		}
	}
	for _, e := range merged {
		if lines[e.key] == 0 {
			own, lines[e.key] = append(own, e), e.line
		}
	}
	return own, nil
}

// scalar returns a value as it was written, so that 1.10 and 007 stay so.
func (d *document) scalar(e entry) (string, error) {
	node := e.value
	switch {
	case node.Kind == yaml.SequenceNode:
		return "", d.errorAt(e.line, "%s takes one value here, not a list: put quotes around a value that starts with [", e.key)
	case node.Kind == yaml.MappingNode:
		return "", d.errorAt(e.line, `%s takes a value, not keys: put quotes around a value that starts with { or contains ": "`, e.key)
	case isNull(node):
		return "", d.errorAt(e.line, "%s has no value: give one, with quotes if it starts with #, or remove it", e.key)
	case !strings.HasPrefix(node.ShortTag(), "!!"):
		return "", d.errorAt(e.line, "the value of %s starts with !, so it needs quotes", e.key)
	}
	return node.Value, nil
}

// selector is scalar for CSS, in which YAML would silently take the end of "nav #menu a" for a comment.
func (d *document) selector(e entry) (string, error) {
	comment := e.value.LineComment
	if e.value.Style == 0 && len(comment) > 1 && !strings.ContainsAny(comment[1:2], " \t#") {
		return "", d.errorAt(e.line, "YAML reads %q as a comment: put quotes around the selector, or a space after the #", comment)
	}
	return d.scalar(e)
}

// list takes a list of scalars, or one scalar. A block scalar has one item a line, as a variable does.
func (d *document) list(e entry) (values []string, err error) {
	if err := d.spend(e.value, 0); err != nil {
		return nil, err
	}
	for _, item := range items(e) {
		value, err := d.scalar(item)
		if err != nil {
			return nil, err
		}
		if strings.Contains(value, "\n") {
			values = append(values, splitLines(value)...)
		} else {
			values = append(values, value)
		}
	}
	return values, nil
}
