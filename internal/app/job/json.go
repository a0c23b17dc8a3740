package job

import (
	"bytes"
	"encoding/json"
	"math/big"
	"regexp"

	"go.yaml.in/yaml/v3"

	"github.com/yoink-browser/yoink/internal/plainjson"
)

// userData takes JSON in a string, as the flag does, or the same thing written in YAML.
func (d *document) userData(e entry) (string, error) {
	if e.value.Kind != yaml.ScalarNode {
		var out bytes.Buffer
		err := d.writeJSON(&out, e.value, 0)
		return out.String(), err
	}
	text, err := d.scalar(e)
	if err == nil && !json.Valid([]byte(text)) {
		err = d.errorAt(e.line, "user-data cannot be %q: write JSON, or keys and values such as {shop: 7}", text)
	}
	return text, err
}

func (d *document) rawUserData(e entry) (json.RawMessage, error) {
	text, err := d.userData(e)
	return json.RawMessage(text), err
}

// writeJSON works on nodes, not on decoded values, to keep the keys' order and the numbers' digits.
func (d *document) writeJSON(out *bytes.Buffer, node *yaml.Node, depth int) error {
	if err := d.spend(node, depth); err != nil {
		return err
	}
	if out.Len() > maxFileSize {
		return d.errorAt(node.Line, "user-data is too large, once its aliases are expanded")
	}
	if node.Kind == yaml.ScalarNode {
		return d.writeScalar(out, node)
	}
	brackets, members := "[]", items(entry{value: node})
	if node.Kind == yaml.MappingNode {
		var err error
		if members, err = d.mapping(node, "user-data"); err != nil {
			return err
		}
		brackets = "{}"
	}
	out.WriteByte(brackets[0])
	for i, member := range members {
		if i > 0 {
			out.WriteByte(',')
		}
		if node.Kind == yaml.MappingNode {
			if err := writeValue(out, member.key); err != nil {
				return err
			}
			out.WriteByte(':')
		}
		if err := d.writeJSON(out, member.value, depth+1); err != nil {
			return err
		}
	}
	return out.WriteByte(brackets[1])
}

var (
	jsonNumber  = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
	leadingZero = regexp.MustCompile(`^0\d+$`)
)

func (d *document) writeScalar(out *bytes.Buffer, node *yaml.Node) error {
	tag, plain := node.ShortTag(), node.Style == 0
	if plain && jsonNumber.MatchString(node.Value) {
		_, err := out.WriteString(node.Value)
		return err
	}
	if plain && leadingZero.MatchString(node.Value) {
		return d.errorAt(node.Line, "%s could be text, decimal or octal: put quotes around it, or remove the leading zero", node.Value)
	}
	if whole, ok := new(big.Int).SetString(node.Value, 0); ok && (tag == "!!int" || tag == "!!float") {
		return writeValue(out, whole)
	}
	var value any = node.Value
	if tag == "!!float" || tag == "!!bool" || tag == "!!null" {
		if err := node.Decode(&value); err != nil {
			return d.errorAt(node.Line, "%s is not what its tag says", node.Value)
		}
	}
	if writeValue(out, value) != nil {
		return d.errorAt(node.Line, "JSON has no %s: put quotes around it", node.Value)
	}
	return nil
}

func writeValue(out *bytes.Buffer, value any) error {
	encoded, err := plainjson.Marshal(value)
	out.Write(encoded)
	return err
}
