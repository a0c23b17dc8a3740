package fields

import (
	"strings"

	"golang.org/x/net/html"

	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/yoink-browser/yoink/selectors"

	"github.com/yoink-browser/yoink/internal/page/jsonld"
)

func (r *reader) jsonItems(f *field, name string, parent item) (items []item, err error) {
	linked := plainJSON
	add := func(values []any) {
		for _, value := range values {
			if text, is := value.(string); is && linked != nil && f.Type != Markdown {
				value = jsonld.Unescape(text)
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
		for _, node := range r.linked.OfType(f.path[0], f.All) {
			add(r.linked.Follow(node, f.path[1:], true))
		}
		if items == nil && r.linked.Broken {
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
				add(plainJSON.Follow(body, f.path, f.wantsItems()))
			}
		}
	default:
		linked = parent.linked
		add(linked.Follow(parent.value, f.path, f.wantsItems() || linked != nil))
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

// plainJSON follows paths in JSON that has no references.
var plainJSON *jsonld.Graph

func (r *reader) readLinkedData() error {
	if r.linked != nil {
		return nil
	}
	// Only a script's markup keeps its line breaks, which end its comments.
	scripts, err := r.attributes(`script[type^="application/ld+json" i]`, selectors.OuterHTML)
	if err != nil {
		return err
	}
	for i, markup := range scripts {
		tokens := html.NewTokenizer(strings.NewReader(markup))
		tokens.Next()
		scripts[i] = ""
		if tokens.Next() == html.TextToken {
			scripts[i] = string(tokens.Raw())
		}
	}
	r.linked = jsonld.Parse(scripts)
	return nil
}
