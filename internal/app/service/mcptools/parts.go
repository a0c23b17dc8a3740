package mcptools

import (
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/yoink-browser/yoink/internal/app/service/problem"
)

const (
	// partSize is in bytes, and makes about 6,000 tokens.
	partSize = 20_000
	// mostResults are kept for their later parts, and each is cut off at mostParts.
	mostResults, mostParts = 32, 250
)

// results keeps long results under names that can't be guessed, so that a later part needs no second load.
type results struct{ *lru.Cache[string, []string] }

func newResults() results {
	cache, _ := lru.New[string, []string](mostResults) // the size is positive
	return results{cache}
}

// first returns the text, or its first part.
func (r results) first(text string) string {
	if len(text) <= partSize {
		return text
	}
	if len(text) > mostParts*partSize {
		text = strings.ToValidUTF8(text[:mostParts*partSize], "") + "\n\n[The result is too long, and is cut off here.]"
	}
	name, parts := rand.Text(), split(text)
	r.Add(name, parts)
	return withFooter(name, parts, 1)
}

func (r results) next(cursor string) (string, error) {
	name, written, _ := strings.Cut(cursor, "-")
	parts, _ := r.Get(name)
	number, err := strconv.Atoi(written)
	if err != nil || number < 1 || number > len(parts) {
		return "", problem.BadRequest("the cursor is unknown or has expired: call the tool again without it")
	}
	return withFooter(name, parts, number), nil
}

func withFooter(name string, parts []string, number int) string {
	footer := fmt.Sprintf("\n\n[Part %d of %d.", number, len(parts))
	if number < len(parts) {
		footer += fmt.Sprintf(` For the next, call this tool with the same url and "cursor": "%s-%d".`, name, number+1)
	}
	return parts[number-1] + footer + "]"
}

// split cuts after a paragraph, a line or a word if one ends in the second half of a part, and else between characters.
func split(text string) (parts []string) {
	for len(text) > partSize {
		end := partSize
		for end > partSize-utf8.UTFMax && !utf8.RuneStart(text[end]) {
			end--
		}
		for _, separator := range []string{"\n\n", "\n", " "} {
			if i := strings.LastIndex(text[:end], separator); i > partSize/2 {
				end = i + len(separator)
				break
			}
		}
		parts, text = append(parts, text[:end]), text[end:]
	}
	return append(parts, text)
}
