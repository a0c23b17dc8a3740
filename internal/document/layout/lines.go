package layout

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A line is words side by side, from left to right.
type line struct {
	Box
	words []Word
	// baseline and size are those of its longest word.
	baseline, size float64
}

func newLine(words []Word) line {
	l := line{Box: words[0].Box, words: words}
	longest := words[0]
	for _, word := range words {
		l.Box = l.Union(word.Box)
		if word.script == "" && (word.Width() > longest.Width() || longest.script != "") {
			longest = word
		}
	}
	l.baseline, l.size = longest.Baseline, longest.Size
	return l
}

// linesOf returns the lines from the top down. A table is a line of its own.
func linesOf(words []Word) (lines []line) {
	words = slices.SortedStableFunc(slices.Values(words), func(a, b Word) int { return cmp.Compare(a.Baseline, b.Baseline) })
	for len(words) > 0 {
		end, largest := 1, words[0]
		for ; end < len(words) && words[0].table == nil && words[end].table == nil; end++ {
			next := words[end]
			// A superscript comes first, and a subscript last. A drop cap must not gather the lines beside it.
			if next.Baseline-largest.Baseline > 0.55*min(max(largest.Size, next.Size), 1.8*min(largest.Size, next.Size)) {
				break
			}
			if next.Size > 1.1*largest.Size {
				largest = next
			}
		}
		own := words[:end:end]
		slices.SortStableFunc(own, func(a, b Word) int { return cmp.Compare(a.Left, b.Left) })
		// Some programs embolden a word by drawing it twice.
		own = slices.CompactFunc(own, func(a, b Word) bool { return a.Text == b.Text && math.Abs(a.Left-b.Left) < 0.15*a.Size })
		lines, words = append(lines, newLine(own)), words[end:]
	}
	return lines
}

var leader = regexp.MustCompile(`[._·…]{4,}$|^[-=]{4,}$`)

// phrases splits a line at the gaps that are wider than a space, and at rows of dots.
func (l line) phrases() (phrases []line) {
	var open []Word
	closePhrase := func() {
		if len(open) > 0 {
			phrases, open = append(phrases, newLine(open)), nil
		}
	}
	isDot := func(i int) bool { return i >= 0 && i < len(l.words) && l.words[i].Text == "." }
	for i, word := range l.words {
		if isDot(i) && (isDot(i-1) || isDot(i+1)) {
			closePhrase()
			continue
		}
		if last := len(open) - 1; last >= 0 && isWideGap(open[last], word) && (last > 0 || !leadsIn(open[0], word)) {
			closePhrase()
		}
		kept := word.Text
		if strings.ContainsAny(kept, "._·…-=") {
			kept = leader.ReplaceAllString(kept, "")
		}
		if kept == word.Text {
			open = append(open, word)
			continue
		}
		if kept != "" {
			word.Right, word.Text = min(word.Right, word.Left+0.5*word.Size*float64(len(kept))), kept
			open = append(open, word)
		}
		closePhrase()
	}
	closePhrase()
	return phrases
}

func isWideGap(a, b Word) bool {
	if a.Mono && b.Mono {
		return b.Left-a.Right > 1.1*a.Size
	}
	return b.Left-a.Right > 0.8*max(a.Size, b.Size)
}

// leadsIn reports whether a word is a bullet or a currency sign, which belongs to the next however far off that is.
func leadsIn(word, next Word) bool {
	return bullet.MatchString(word.Text) && next.Left-word.Right < 3*word.Size && !isNumber(next.Text) && len(next.Text) > 1 ||
		strings.Contains("$€£", word.Text) && isNumber(next.Text)
}

var (
	bullet   = regexp.MustCompile(`^[•◦▪▫■□●○‣⁃∙·▶►➢➤✓❖◆◊–—-]$`)
	numbered = regexp.MustCompile(`^\(?(\d{1,3}|[a-z]|[ivx]{1,4})[.)]$`)
	number   = regexp.MustCompile(`^[-–—−+±<>~≤≥($€£\[ ]*[.,]?\d[\d.,' ]*[%)\]*†a-e ]{0,4}$`)
)

func isNumber(text string) bool { return number.MatchString(text) }

func (l line) text() string {
	parts := make([]string, len(l.words))
	for i, word := range l.words {
		parts[i] = word.Text
	}
	return strings.Join(parts, " ")
}

func (l line) table() *table { return l.words[0].table }

func (l line) all(holds func(Word) bool) bool { return count(l.words, holds) == len(l.words) }

func (l line) isBold() bool {
	return l.words[0].Bold && l.all(func(w Word) bool { return w.Bold || w.Mono || !strings.ContainsFunc(w.Text, unicode.IsLetter) })
}

func (l line) isMono() bool { return l.all(func(w Word) bool { return w.Mono }) }

// isProse reports whether a phrase is as long as a line of running text.
func (l line) isProse() bool {
	return l.table() == nil && l.Width() > 10*l.size && (len(l.words) >= 4 || isUnspaced(firstRune(l.words[0].Text)))
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// isUnspaced knows the scripts that put no space between words.
func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) || r >= 0x3000 && r <= 0x303f ||
		r >= 0xff00 && r <= 0xff60
}

func wordsOf(lines []line) (words []Word) {
	for _, l := range lines {
		words = append(words, l.words...)
	}
	return words
}
