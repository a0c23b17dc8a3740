package content

import (
	"maps"
	"slices"
	"strings"
)

// State describes the values that a document hands to its scripts, in inline scripts and in attributes.
type State struct {
	// shapes has each name with the kind of its value, such as "promo=null".
	shapes map[string]bool
	// addresses are the values that look like URLs.
	addresses []Link
}

// Signs returns what sets the state apart: its shapes, and the names under which it has a URL that the page does not link to.
func (s State) Signs(isLinked func(ref string) bool) []string {
	signs := slices.Collect(maps.Keys(s.shapes))
	for _, address := range s.addresses {
		if sign := address.Place + "=unlinked"; !slices.Contains(signs[len(s.shapes):], sign) && !isLinked(address.Ref) {
			signs = append(signs, sign)
		}
	}
	return signs
}

func (s *State) note(shape string) {
	if s.shapes == nil {
		s.shapes = map[string]bool{}
	}
	s.shapes[shape] = true
}

var unescaper = strings.NewReplacer(`\"`, `"`, `\/`, `/`, `\\`, `\`, `\u002F`, `/`, `\u002f`, `/`, `\u0026`, `&`, `\u0022`, `"`)

// noteValue takes in a string that the state has under a name.
func (s *State) noteValue(name, value string) {
	switch value = strings.TrimSpace(value); {
	case value == "", value == "true", value == "false", value == "0":
		s.note(name + "=" + value)
	case value[0] == '{', value[0] == '[':
		s.scan(name, value)
	case value[0] == '/', strings.HasPrefix(value, "./"), strings.HasPrefix(value, "http:"), strings.HasPrefix(value, "https:"):
		s.note(name + "=url")
		s.addresses = append(s.addresses, Link{value, name})
	default:
		s.note(name + "=text")
	}
}

// scan takes in the literals of JavaScript or JSON, each under the last name before it, and returns the code's own words.
// It is no parser. What it misreads, it misreads alike on every page.
func (s *State) scan(name, code string) (words map[string]bool) {
	words = map[string]bool{}
	for i := 0; i < len(code); {
		start := i
		switch c := code[i]; {
		case c == '"' || c == '\'' || c == '`':
			for i++; i < len(code) && code[i] != c && (code[i] != '\n' || c == '`'); i++ {
				if code[i] == '\\' {
					i++
				}
			}
			literal := code[start+1 : min(i, len(code))]
			i = min(i+1, len(code))
			if strings.HasPrefix(strings.TrimLeft(code[i:], " "), ":") {
				name = keyName(literal)
			} else {
				s.noteValue(name, unescaper.Replace(literal))
			}
		case isWordByte(c):
			for i < len(code) && isWordByte(code[i]) {
				i++
			}
			switch word := code[start:i]; {
			case word == "null", word == "undefined", word == "true", word == "false", word == "0":
				s.note(name + "=" + word)
			case c >= '0' && c <= '9':
				s.note(name + "=number")
			default:
				name = withoutDigits(word)
				words[name] = true
			}
		default:
			i++
		}
	}
	return words
}

// keyName keeps a key that a programmer wrote. One such as an id or a path differs from page to page.
func keyName(key string) string {
	if len(key) > 40 || slices.ContainsFunc([]byte(key), func(c byte) bool { return !isWordByte(c) }) {
		return "*"
	}
	return withoutDigits(key)
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func withoutDigits(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, name)
}
