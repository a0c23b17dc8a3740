package fields

import (
	"cmp"
	"strconv"

	"github.com/yoink-browser/yoink/selectors"
)

// elements returns what a field selects. A nested field runs "parent >> nth=i >> own", so it has the whole language.
func (r *reader) elements(f *field, _ string, parent item) (items []item, err error) {
	selector := f.selector
	if parent.selector != "" {
		chain := parent.selector
		if f.Selector != "" {
			chain += " >> " + f.Selector
		}
		if selector, err = selectors.Parse(chain); err != nil {
			return nil, err
		}
	}
	// Each frame counts nth= by itself, and is told from the others by its base.
	counts := map[string]int{}
	for match, err := range r.page.Matches(r.ctx, selector, f.attribute()) {
		if err != nil {
			return nil, err
		}
		if parent.selector != "" && match.Base != parent.base {
			continue
		}
		it := item{value: match.Value, base: match.Base}
		if len(f.children) > 0 {
			it.selector = selector.String() + " >> nth=" + strconv.Itoa(counts[match.Base])
			counts[match.Base]++
		}
		if items = append(items, it); !f.All && f.regex == nil {
			break
		}
	}
	return items, nil
}

// attribute returns what to ask Matches for.
func (f *field) attribute() string {
	switch {
	case f.Attribute != "" || f.Type == Plain:
		return f.Attribute
	case f.Type == URL:
		return "href"
	case f.Type == HTML || f.Type == Markdown:
		return selectors.OuterHTML
	}
	return selectors.SpacedText
}

// attributes returns an attribute of all that a fixed selector picks.
func (r *reader) attributes(source, attribute string) (values []string, err error) {
	selector, err := selectors.Parse(source)
	if err != nil {
		return nil, err
	}
	for match, err := range r.page.Matches(r.ctx, selector, attribute) {
		if err != nil {
			return nil, err
		}
		values = append(values, match.Value)
	}
	return values, nil
}

func (r *reader) pageLanguage() (string, error) {
	if r.language != nil {
		return *r.language, nil
	}
	declared, err := r.attributes("html", "lang")
	if err == nil && cmp.Or(declared...) == "" {
		declared, err = r.attributes(`meta[http-equiv="content-language" i], meta[property="og:locale"]`, "content")
	}
	r.language = new(cmp.Or(declared...))
	return *r.language, err
}
