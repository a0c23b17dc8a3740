package filters

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gobwas/glob"
)

// maxClassSize bounds a class once its ranges are spelt out. A URL has under 100 different characters.
const maxClassSize = 4096

// compileGlob rewrites either kind of glob for gobwas/glob, which would misread fnmatch's literals and most classes.
func (p *Pattern) compileGlob(source string) error {
	t := translation{crawlee: p.kind == crawleeGlob}
	for rest := []rune(source); len(rest) > 0; {
		n, err := t.next(rest)
		if err != nil {
			return err
		}
		rest = rest[n:]
	}
	var compiler glob.Compiler
	if t.crawlee {
		compiler = glob.Compiler{Separators: []rune{'/'}, Globstar: true}
	}
	compiled, err := compiler.Compile(t.glob.String())
	if err != nil {
		return err
	}
	p.match, p.shape = compiled.Match, t.shape.String()
	return nil
}

// A translation holds a glob in gobwas/glob's syntax, and its shape for Warning.
type translation struct {
	crawlee     bool
	openBraces  int
	glob, shape strings.Builder
}

func (t *translation) emit(glob, shape string) {
	t.glob.WriteString(glob)
	t.shape.WriteString(shape)
}

func (t *translation) literal(c rune) {
	quoted := glob.QuoteMeta(string(c))
	if c == ',' {
		quoted = `\,`
	}
	t.emit(quoted, regexp.QuoteMeta(string(c)))
}

// next translates the term that s starts with, and returns its length.
func (t *translation) next(s []rune) (n int, err error) {
	anyChar := "."
	if t.crawlee {
		anyChar = "[^/]"
	}
	switch c := s[0]; {
	case c == '*':
		for n < len(s) && s[n] == '*' {
			n++
		}
		switch {
		case n == 1 || !t.crawlee:
			t.emit("*", anyChar+"*")
		case n < len(s) && s[n] == '/':
			t.emit("**/", "(?:.*/)?")
			n++
		default:
			t.emit("**", ".*")
		}
		return n, nil
	case c == '?':
		t.emit("?", anyChar)
	case c == '[':
		return t.class(s)
	case t.crawlee && c == '\\' && len(s) > 1:
		t.literal(s[1])
		return 2, nil
	case t.crawlee && c == '{':
		t.openBraces++
		t.emit("{", "(?:")
	case t.openBraces > 0 && c == ',':
		t.emit(",", "|")
	case t.openBraces > 0 && c == '}':
		t.openBraces--
		t.emit("}", ")")
	default:
		t.literal(c)
	}
	return 1, nil
}

// class translates [...] or [!...]. As in fnmatch, a leading ] is a member, and a [ that is never closed is literal.
func (t *translation) class(s []rune) (n int, err error) {
	negated := len(s) > 1 && s[1] == '!'
	start, globClass, shapeClass := 1, "[", "["
	if negated {
		start, globClass, shapeClass = 2, "[!", "[^"
	}
	size := 1 + slices.Index(s[min(start+1, len(s)):], ']')
	if size == 0 {
		t.literal('[')
		return 1, nil
	}
	members, err := expandRanges(s[start : start+size])
	if err != nil {
		return 0, err
	}
	if negated && t.crawlee {
		members = append(members, '/')
	}
	if members[0] == '-' {
		globClass += "-" // The library would read a leading \- as the start of a range.
	}
	t.emit(globClass, shapeClass)
	for _, c := range members {
		t.emit(`\`+string(c), fmt.Sprintf(`\x{%x}`, c))
	}
	t.emit("]", "]")
	return start + size + 1, nil
}

func expandRanges(class []rune) ([]rune, error) {
	var members []rune
	for i := 0; i < len(class); i++ {
		low, high := class[i], class[i]
		if i+2 < len(class) && class[i+1] == '-' {
			high, i = class[i+2], i+2
		}
		if low > high {
			return nil, fmt.Errorf("the range %c-%c runs backwards; put a literal - last in the class", low, high)
		}
		if len(members)+int(high-low) > maxClassSize {
			return nil, fmt.Errorf("a class has over %d characters; URLs hold only ASCII", maxClassSize)
		}
		for c := low; c <= high; c++ {
			members = append(members, c)
		}
	}
	return members, nil
}
