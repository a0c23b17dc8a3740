package filters

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// classes lists the members of the classes that the tests draw from.
var classes = map[string]string{
	"[ab]": "ab", "[a-b0-9]": "ab0123456789", "[x0-9]": "x0123456789", "[]a]": "]a", "[a-]": "a-", `[\]`: `\`, "[-!]": "-!", "[,-.]": ",-.",
}

// referenceMatch matches a glob, given as its terms, by trying every way.
func referenceMatch(terms []string, text string, crawlee, segmentStart bool) bool {
	if len(terms) == 0 {
		return text == ""
	}
	term := terms[0]
	rest := func(n int) bool { return referenceMatch(terms[1:], text[n:], crawlee, term == "/") }
	if term == "*" || term == "**" {
		wholeSegment := crawlee && term == "**" && segmentStart && len(terms) > 1 && terms[1] == "/"
		if wholeSegment && referenceMatch(terms[2:], text, crawlee, true) {
			return true
		}
		for n := 0; !rest(n); n++ {
			if n == len(text) || crawlee && term == "*" && text[n] == '/' {
				return false
			}
		}
		return true
	}
	if text == "" {
		return false
	}
	first, wild := text[:1], !crawlee || text[0] != '/'
	if class, negated := strings.CutPrefix(term, "[!"); negated {
		return wild && !strings.Contains(classes["["+class], first) && rest(1)
	}
	return (term == first || term == "?" && wild || strings.Contains(classes[term], first)) && rest(1)
}

func TestGlobsAgreeWithAReferenceMatcher(t *testing.T) {
	common := strings.Fields(`a b / / * * ** ? , - ! } [ab] [a-b0-9] [x0-9] []a] [a-] [\] [-!] [,-.] [!ab] [!a-b0-9] [!]a]`)
	for kind, vocabulary := range map[kind][]string{crawleeGlob: common, fnmatch: append([]string{"{", `\`, "]"}, common...)} {
		random, matched := rand.New(rand.NewPCG(3, 4)), 0
		for range 4000 {
			var terms []string
			for len(terms) == 0 || random.IntN(4) > 0 {
				term := vocabulary[random.IntN(len(vocabulary))]
				if term[0] != '*' || len(terms) == 0 || terms[len(terms)-1][0] != '*' {
					terms = append(terms, term)
				}
			}
			p := Pattern{kind: kind, source: strings.Join(terms, "")}
			if err := p.compileGlob(p.source); err != nil {
				t.Fatalf("%s: %v", p, err)
			}
			for range 20 {
				const alphabet = `aaabb///5,-!{}]\`
				text := make([]byte, random.IntN(len(terms)+3))
				for i := range text {
					text[i] = alphabet[random.IntN(len(alphabet))]
				}
				want := referenceMatch(terms, string(text), kind == crawleeGlob, true)
				if p.Match(string(text)) != want {
					t.Fatalf("kind %d: %s on %q: want %v", kind, p, text, want)
				}
				if want {
					matched++
				}
			}
		}
		if matched < 2000 {
			t.Errorf("kind %d: only %d pairs matched", kind, matched)
		}
	}
}

func TestManyStarsOnALongURL(t *testing.T) {
	url := site + "/" + strings.Repeat("a", 2000)
	for _, source := range []string{"*a*a*a*a*a*a*a*a*[bc]*", "glob:**a*a**a*a**a*a**a*[bc]*"} {
		if mustParse(t, source).Match(url) {
			t.Errorf("%s matched", source)
		}
	}
}
