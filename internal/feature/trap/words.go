package trap

import (
	"hash/maphash"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/yoink-browser/yoink/internal/page/fingerprint"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// generationSize bounds the memory. To forget a word only makes a page look new, so that the crawl goes on for longer.
const generationSize = 200_000

// A vocabulary has the words that this process has lately seen at each stem. It is safe for concurrent use.
type vocabulary struct {
	mu       sync.Mutex
	now, old map[uint64]struct{}
}

func (v *vocabulary) lacksAny(words []uint64) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.ContainsFunc(words, func(word uint64) bool {
		_, isRecent := v.now[word]
		_, isOld := v.old[word]
		return !isRecent && !isOld
	})
}

func (v *vocabulary) learn(words []uint64) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, word := range words {
		if v.now == nil || len(v.now) == generationSize {
			v.old, v.now = v.now, map[uint64]struct{}{}
		}
		v.now[word] = struct{}{}
	}
}

var seed = maphash.MakeSeed()

func hashOf(stem, word string) uint64 { return maphash.Comparable(seed, [2]string{stem, word}) }

func wordsIn(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// pagerReach is how far from a page's own number those in its pager may be.
const pagerReach = 10

// ownWords hashes a page's words with its stem. It leaves out those that any address of its shape would have drawn:
// the words of the address itself, the numbers of a pager and of a calendar, and relative times.
func ownWords(at *address, stem, text string) (hashes []uint64) {
	echoes := map[string]bool{}
	for word := range wordsIn(at.url + " " + weburl.Unescape(at.url)) {
		echoes[word] = true
	}
	for _, p := range at.parameters {
		number, err := strconv.Atoi(p.value)
		for near := -pagerReach; err == nil && p.isPageNumber() && near <= pagerReach; near++ {
			echoes[strconv.Itoa(number+near)] = true
		}
	}
	for word := range wordsIn(fingerprint.Timeless(text)) {
		isCalendars := at.hasDate && isNumber(word) && (len(word) <= 2 || year.MatchString(word))
		if !echoes[word] && !isCalendars {
			hashes = append(hashes, hashOf(stem, word))
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}
