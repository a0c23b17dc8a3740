package fields

import (
	"cmp"

	"github.com/yoink-browser/yoink/internal/page/number"
	"github.com/yoink-browser/yoink/selectors"
)

// A place is an element's number among its field's matches. Each frame counts by itself, and is known by its base.
type place struct {
	base   string
	number int
}

// elements returns what a field selects. A nested field is read for all of its parents at once, since a table may have thousands.
func (r *reader) elements(f *field, _ string, parent item) ([]item, error) {
	if byParent, isRead := r.nested[f]; isRead {
		return byParent[parent.place], nil
	}
	byParent, counts := map[place][]item{}, map[string]int{}
	for match, err := range r.page.Matches(r.ctx, f.selector, f.attribute()) {
		if err != nil {
			return nil, err
		}
		// A regex is written for the text that people see.
		if f.attribute() == selectors.SpacedText && (f.Type != Number || f.regex != nil) {
			match.Value = number.WithoutCentsMark(match.Value)
		}
		var under place
		if f.isNested {
			under = place{match.Base, match.Parent}
		}
		byParent[under] = append(byParent[under], item{value: match.Value, key: match.Item, place: place{match.Base, counts[match.Base]}})
		if counts[match.Base]++; !f.isNested && !f.All && f.regex == nil {
			break
		}
	}
	r.nested[f] = byParent
	return byParent[parent.place], nil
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
