package robots

import (
	"fmt"
	"strconv"
	"strings"
)

// A rule is one Allow or Disallow line.
type rule struct {
	allow bool
	// literals are the canonical text between the pattern's stars. The last must end the target.
	literals   []string
	namesQuery bool
	// precedence is higher for a longer pattern, and then for Allow.
	precedence int
}

func newRule(pattern string, allow bool) rule {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	literals := strings.Split(pattern, "*")
	for i := range literals {
		literals[i] = canonical(literals[i])
	}
	pattern = plainQuery(strings.Join(literals, "*"))
	r := rule{allow: allow, namesQuery: strings.Contains(pattern, "?"), precedence: 2 * len(pattern)}
	if anchored {
		r.precedence += 2
	} else {
		pattern += "*"
	}
	if allow {
		r.precedence++
	}
	r.literals = strings.Split(pattern, "*")
	return r
}

// matches takes each literal at its first place, which is never wrong, and so needs no backtracking.
func (r rule) matches(target string) bool {
	rest, ok := strings.CutPrefix(target, r.literals[0])
	last := len(r.literals) - 1
	if last == 0 {
		return ok && rest == ""
	}
	for i := 1; ok && i < last; i++ {
		_, rest, ok = strings.Cut(rest, r.literals[i])
	}
	return ok && strings.HasSuffix(rest, r.literals[last])
}

// canonical gives one spelling to each character. Only a delimiter differs from its percent-escape.
func canonical(s string) string {
	const delimiters = ":/?#[]@!&()+,;="
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		c, escaped := s[i], false
		if c == '%' && i+2 < len(s) {
			if n, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, escaped, i = byte(n), true, i+2
			}
		}
		if isUnreserved(c) || !escaped && strings.IndexByte(delimiters, c) >= 0 {
			out.WriteByte(c)
		} else {
			fmt.Fprintf(&out, "%%%02X", c)
		}
	}
	return out.String()
}

func isUnreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
}

var queryEscapes = strings.NewReplacer("%3A", ":", "%2F", "/")

// plainQuery makes ?a=https%3A%2F%2Fb equal ?a=https://b, as in the examples of RFC 9309, section 2.2.2.
func plainQuery(s string) string {
	if i := strings.IndexByte(s, '?'); i >= 0 {
		return s[:i] + queryEscapes.Replace(s[i:])
	}
	return s
}
