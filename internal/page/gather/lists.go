package gather

import (
	"cmp"
	"strings"

	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/internal/plainjson"
)

// Lists are the values of some list fields, through all views. The zero value has none.
type Lists struct{ byName map[string]*list }

// Add takes what was read from the next view, and gives each list in it the values of the earlier views too.
// It reports whether any value is new.
func (l *Lists) Add(specs map[string]fields.Field, read fields.Result) (grew bool) {
	if l.byName == nil {
		l.byName = map[string]*list{}
	}
	return l.add(specs, "", read.Data, read.Items)
}

func (l *Lists) add(specs map[string]fields.Field, prefix string, data map[string]any, items map[string][]string) (grew bool) {
	for name, spec := range specs {
		// A page's responses are all kept anyway.
		if spec.Response != "" {
			continue
		}
		switch value := data[name].(type) {
		case map[string]any:
			grew = l.add(spec.Fields, prefix+name+".", value, items) || grew
		case []any:
			if !spec.All {
				continue
			}
			if l.byName[prefix+name] == nil {
				l.byName[prefix+name] = &list{aliases: map[string]string{}}
			}
			own := l.byName[prefix+name]
			grew = own.Add(value, own.keysOf(value, items[prefix+name])) || grew
			data[name] = own.All()
		}
	}
	return grew
}

type list struct {
	Items[any]
	// distinct has the key of each value that the last view had once, and aliases the earlier key of an item that has changed it.
	distinct, aliases map[string]string
}

// keysOf goes by the value where it is in no item. The first item of a list that grows is in none while it is alone.
func (l *list) keysOf(values []any, items []string) []string {
	keys, texts, counts := make([]string, len(values)), make([]string, len(values)), map[string]int{}
	for i, value := range values {
		if !isBlank(value) {
			encoded, _ := plainjson.Marshal(value) // it is about to be stored as JSON
			texts[i] = "=" + string(encoded)
		}
		counts[texts[i]]++
	}
	distinct := map[string]string{}
	for i, text := range texts {
		key := text
		if i < len(items) {
			key = cmp.Or(items[i], text)
		}
		if earlier := l.distinct[text]; counts[text] == 1 && earlier != "" && (key == text || earlier == text) {
			l.aliases[key] = earlier
		}
		keys[i] = cmp.Or(l.aliases[key], key)
		if counts[text] == 1 && text != "" {
			distinct[text] = keys[i]
		}
	}
	l.distinct = distinct
	return keys
}

func isBlank(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.TrimSpace(value) == ""
	case map[string]any:
		for _, part := range value {
			if !isBlank(part) {
				return false
			}
		}
		return true
	}
	return value == nil
}

// HasList reports whether any of the fields, or of theirs, has All.
func HasList(specs map[string]fields.Field) bool {
	for _, spec := range specs {
		if spec.All || HasList(spec.Fields) {
			return true
		}
	}
	return false
}
