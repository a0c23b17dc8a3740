package mcptools

import (
	"math/rand"
	"regexp"
	"strings"
	"testing"
	"testing/quick"
	"unicode/utf8"
)

var footer = regexp.MustCompile(`\n\n\[Part \d+ of \d+\.(?:.*"cursor": "(.*)"\.)?\]$`)

func TestThePartsOfAResultFitAndMakeUpTheWhole(t *testing.T) {
	kept := newResults()
	holds := func(seed int64) bool {
		random, pieces := rand.New(rand.NewSource(seed)), []string{"é", "語", "😀", "word", " ", "\n", "\n\n"}
		pieces = pieces[:1+random.Intn(len(pieces))]
		var text strings.Builder
		for range random.Intn(3 * partSize) {
			text.WriteString(pieces[random.Intn(len(pieces))])
		}
		var whole string
		for part := kept.first(text.String()); ; {
			body, cursor := footer.ReplaceAllString(part, ""), footer.FindStringSubmatch(part)
			if whole += body; len(body) > partSize || !utf8.ValidString(body) {
				return false
			}
			if cursor == nil || cursor[1] == "" {
				return whole == text.String()
			}
			part, _ = kept.next(cursor[1])
		}
	}
	if err := quick.Check(holds, &quick.Config{MaxCount: 25, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
	if _, err := kept.next("GUESS-2"); err == nil {
		t.Error("an unknown cursor gave a part")
	}
}
