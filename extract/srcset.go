package extract

import (
	"regexp"
	"strings"
)

const htmlSpace = " \t\n\f\r"

// A candidate is one link of an attribute's value.
type candidate struct {
	value string
	// malformed marks a srcset entry that a browser ignores. Its value is the whole entry.
	malformed bool
}

// candidates returns the links in an attribute: always one or more, so that a blank one can be reported.
func candidates(attribute, value string) []candidate {
	// The suffix also covers imagesrcset, and the data-srcset of lazy loaders.
	if strings.HasSuffix(strings.ToLower(attribute), "srcset") {
		if found := parseSrcset(value); len(found) > 0 {
			return found
		}
		value = ""
	}
	return []candidate{{value: value}}
}

// validDescriptors are none, a density, or a width with or without a height.
var validDescriptors = regexp.MustCompile(
	`^\s*(|(\d+|\d*\.\d+)([eE][-+]?\d+)?x|0*[1-9]\d*w(\s+0*[1-9]\d*h)?|0*[1-9]\d*h\s+0*[1-9]\d*w)\s*$`)

// parseSrcset follows "parse a srcset attribute" in the HTML standard. A URL may hold commas, but not end in one.
func parseSrcset(rest string) (found []candidate) {
	for {
		if rest = strings.TrimLeft(rest, htmlSpace+","); rest == "" {
			return found
		}
		end := strings.IndexAny(rest, htmlSpace)
		if end < 0 {
			end = len(rest)
		}
		url, descriptors := rest[:end], ""
		if !strings.HasSuffix(url, ",") {
			descriptors = leadingDescriptors(rest[end:])
		}
		rest = rest[end+len(descriptors):]
		if validDescriptors.MatchString(descriptors) {
			found = append(found, candidate{value: strings.TrimRight(url, ",")})
		} else {
			found = append(found, candidate{value: url + descriptors, malformed: true})
		}
	}
}

// leadingDescriptors returns s up to its first comma outside parentheses.
func leadingDescriptors(s string) string {
	inParentheses := false
	for i, c := range s {
		switch {
		case c == '(' || c == ')':
			inParentheses = c == '('
		case c == ',' && !inParentheses:
			return s[:i]
		}
	}
	return s
}
