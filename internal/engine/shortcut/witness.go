package shortcut

import (
	"maps"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/identity"
)

// Discrepancies names each way in which a move drew less than, or other than, the route's own HTML. An app may well
// replace its HTML in a full load too, so these are Features.Signs, and no verdict.
func Discrepancies(served content.Content, links []content.Link, drawn content.Content, isDrawn func(ref string) bool) (signs []string) {
	if served.Title != drawn.Title {
		signs = append(signs, "another title")
	}
	if !slices.Equal(served.Robots(identity.Product), drawn.Robots(identity.Product)) {
		signs = append(signs, "other robots directives")
	}
	if served.Canonical != drawn.Canonical {
		signs = append(signs, "another canonical address")
	}
	servedMeta, drawnMeta := served.Metadata(), drawn.Metadata()
	for _, name := range slices.Concat(slices.Collect(maps.Keys(servedMeta)), slices.Collect(maps.Keys(drawnMeta))) {
		if servedMeta[name] != drawnMeta[name] {
			signs = append(signs, "another "+name)
		}
	}
	for _, link := range links {
		if !isDrawn(link.Ref) {
			signs = append(signs, "no link in "+link.Place)
		}
	}
	if lacksWords(drawn.Text, served.Text) {
		signs = append(signs, "other text")
	}
	return signs
}

// lacksWords reports whether over a tenth of the wanted words are not in text.
func lacksWords(text, wanted string) bool {
	if strings.Contains(text, wanted) {
		return false
	}
	have := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		have[word] = true
	}
	words := strings.Fields(wanted)
	count := len(words)
	return 10*len(slices.DeleteFunc(words, func(word string) bool { return have[word] })) > count
}

// SameText reports whether a shortcut's text is that of two full loads, but for the words in which those two differ.
func SameText(guessed, first, second string) bool {
	if guessed == first || guessed == second || first == second {
		return guessed == first || guessed == second
	}
	g, a, b := strings.Fields(guessed), strings.Fields(first), strings.Fields(second)
	if len(g) == len(a) && len(a) == len(b) {
		for i := range g {
			if a[i] == b[i] && g[i] != a[i] {
				return false
			}
		}
		return true
	}
	// With words added or lost, all that lies between the first difference and the last is taken to vary.
	for _, reverse := range []bool{false, true} {
		if reverse {
			slices.Reverse(g)
			slices.Reverse(a)
			slices.Reverse(b)
		}
		for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
			if i >= len(g) || g[i] != a[i] {
				return false
			}
		}
	}
	return true
}
