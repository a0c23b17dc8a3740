package job

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// secretFlags may hold a password or a token, so errors never show their values.
var secretFlags = []string{"header", "proxy", "checkpoint", "browser-url"}

var selectorFlags = []string{"selector", "css", "wait-for", "click", "content", "without"}

// A setting is what one source says of one flag.
type setting struct {
	// origin is the variable's name, or the file and line.
	origin string
	// values has one item, unless the flag is repeatable.
	values []string
}

func variableName(flag string) string {
	return "YOINK_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

func variableSetting(flag *pflag.Flag, getenv func(string) string) *setting {
	name := variableName(flag.Name)
	value := strings.TrimSpace(getenv(name))
	if value == "" {
		return nil
	}
	if repeatable(flag) {
		return &setting{name, splitLines(value)}
	}
	return &setting{name, []string{value}}
}

func splitLines(text string) []string { return splitTrimmed(text, "\n") }

func splitTrimmed(text, separator string) (items []string) {
	for item := range strings.SplitSeq(text, separator) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func repeatable(flag *pflag.Flag) bool {
	_, ok := flag.Value.(pflag.SliceValue)
	return ok
}

func (d *document) setting(flag *pflag.Flag, e entry) (*setting, error) {
	s := &setting{origin: d.place(e.line), values: []string{""}}
	var err error
	switch {
	case flag.Name == "user-data":
		s.values[0], err = d.userData(e)
	case flag.Name == "header":
		s.values, err = d.headers(e)
	case flag.Name == "field":
		s.values, err = d.fieldFlags(e)
	case slices.Contains(selectorFlags, flag.Name):
		s.values[0], err = d.selector(e)
	case repeatable(flag):
		s.values, err = d.list(e)
	default:
		s.values[0], err = d.scalar(e)
	}
	return s, err
}

// headers takes "Name: value" strings and mappings, alone or in a list. An unquoted list item is a mapping to YAML.
func (d *document) headers(e entry) (headers []string, err error) {
	for _, item := range items(e) {
		if item.value.Kind != yaml.MappingNode {
			lines, err := d.list(item)
			if err != nil {
				return nil, err
			}
			headers = append(headers, lines...)
			continue
		}
		named, err := d.mapping(item.value, "header")
		if err != nil {
			return nil, err
		}
		for _, header := range named {
			values, err := d.list(header)
			if err != nil {
				return nil, err
			}
			for _, value := range values {
				headers = append(headers, header.key+": "+value)
			}
		}
	}
	return headers, nil
}

func (s *setting) apply(flags *pflag.FlagSet, flag *pflag.Flag) error {
	if list, ok := flag.Value.(pflag.SliceValue); ok && len(s.values) == 0 {
		flag.Changed = true
		return list.Replace(nil)
	}
	for _, value := range s.values {
		if flag.Value.Type() == "bool" {
			value = plainBool(value)
		}
		err := flags.Set(flag.Name, value)
		if err == nil {
			continue
		}
		if slices.Contains(secretFlags, flag.Name) {
			return fmt.Errorf("%s: the value of %s is not valid (it is not shown, as it may be secret)", s.origin, flag.Name)
		}
		return fmt.Errorf("%s: %s cannot be %q: %s", s.origin, flag.Name, weburl.Mask(value), weburl.Mask(wanted(flag, err)))
	}
	return nil
}

// plainBool respells the other ways in which people write true and false.
func plainBool(value string) string {
	switch strings.ToLower(value) {
	case "yes", "on":
		return "true"
	case "no", "off":
		return "false"
	}
	return value
}

// wanted says what a flag takes, in place of the standard library's words.
func wanted(flag *pflag.Flag, err error) string {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		err = invalid.Unwrap()
	}
	kind := flag.Value.Type()
	switch {
	case kind == "bool":
		return "write true or false"
	case kind == "duration" && strings.HasPrefix(err.Error(), "time: "):
		return "write a time with its unit, such as 30s or 2m"
	case errors.Is(err, strconv.ErrSyntax) && strings.HasPrefix(kind, "float"):
		return "write a number, such as 0.5"
	case errors.Is(err, strconv.ErrSyntax):
		return "write a whole number"
	}
	return err.Error()
}
