package job

import (
	"errors"

	"go.yaml.in/yaml/v3"

	"github.com/yoink-browser/yoink/fields"
)

// fields reads a mapping of fields, and names the line of one that can't work.
func (d *document) fields(e entry) (map[string]fields.Field, error) {
	named, err := d.nestedFields(e, 0)
	if err != nil {
		return nil, err
	}
	_, err = fields.Compile(named)
	if wrong, is := errors.AsType[*fields.SpecError](err); is {
		return nil, d.errorAt(d.lineOfField(e, wrong.Field), "%v", wrong)
	}
	return named, err
}

func (d *document) nestedFields(e entry, depth int) (map[string]fields.Field, error) {
	if err := d.spend(e.value, depth); err != nil {
		return nil, err
	}
	entries, err := d.mapping(e.value, "fields")
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	named := map[string]fields.Field{}
	for _, field := range entries {
		if named[field.key], err = d.field(field, depth); err != nil {
			return nil, err
		}
	}
	return named, nil
}

func (d *document) field(e entry, depth int) (f fields.Field, err error) {
	if e.value.Kind != yaml.MappingNode {
		f.Type = fields.Plain
		f.Selector, err = d.selector(e)
		return f, err
	}
	err = d.readKeys(e.value, "a field", map[string]func(entry) error{
		"selector": into(&f.Selector, d.selector), "attribute": into(&f.Attribute, d.scalar), "regex": into(&f.Regex, d.scalar),
		"jsonld": into(&f.JSONLD, d.scalar), "response": into(&f.Response, d.scalar), "path": into(&f.Path, d.scalar),
		"type": into((*string)(&f.Type), d.scalar), "all": into(&f.All, d.boolean), "required": into(&f.Required, d.boolean),
		"fields": into(&f.Fields, func(e entry) (map[string]fields.Field, error) { return d.nestedFields(e, depth+1) }),
	})
	return f, err
}

// lineOfField follows names down a mapping of fields that has been read.
func (d *document) lineOfField(e entry, names []string) int {
	for i, name := range names {
		if i > 0 {
			e = d.child(e, "fields")
		}
		e = d.child(e, name)
	}
	return e.line
}

func (d *document) child(parent entry, key string) entry {
	entries, _ := d.mapping(parent.value, "") // it has been read before
	for _, e := range entries {
		if e.key == key {
			return e
		}
	}
	return parent
}

// fieldFlags takes NAME=SELECTOR strings, alone or in a list.
func (d *document) fieldFlags(e entry) ([]string, error) {
	for _, item := range items(e) {
		if item.value.Kind == yaml.MappingNode {
			return nil, d.errorAt(item.line, "field takes NAME=SELECTOR: for a mapping, write fields")
		}
		if _, err := d.selector(item); err != nil {
			return nil, err
		}
	}
	return d.list(e)
}
