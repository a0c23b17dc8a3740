package pdf

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/yoink-browser/yoink/internal/document/layout"
)

// lineHyphen is PDFium's code for a hyphen at the end of a line.
const lineHyphen = 2

// A char has no setting if it is a space. Its edges are left, right, bottom and top, in PDF's coordinates.
type char struct {
	*setting
	code  rune
	index handle
	edges [4]float64
}

// readChars also finds which way most of them run.
func (r *pageReader) readChars(count handle) {
	var counts [4]int
	at := r.scratch
	r.chars = make([]char, 0, max(count, 0))
	for i := range count {
		c, last := char{code: r.call("FPDFText_GetUnicode", r.text, i), index: i}, len(r.chars)-1
		if last >= 0 && utf16.DecodeRune(r.chars[last].code, c.code) != utf8.RuneError {
			r.chars[last].code = utf16.DecodeRune(r.chars[last].code, c.code)
			continue
		}
		if !unicode.IsSpace(c.code) {
			r.call("FPDFText_GetCharBox", r.text, i, at, at+8, at+16, at+24)
			c.edges = r.doubles()
			c.setting = r.settingAt(i)
			counts[c.turns]++
		}
		r.chars = append(r.chars, c)
	}
	for turns, count := range counts {
		if count > counts[r.turns] {
			r.turns = turns
		}
	}
}

// readWords splits the characters at spaces, and wherever one does not follow on from the last.
func (r *pageReader) readWords() {
	for start := 0; start < len(r.chars); {
		if r.chars[start].setting == nil {
			start++
			continue
		}
		var text strings.Builder
		word, end := r.startWord(r.chars[start]), start
		for ; end == start || end < len(r.chars) && r.continues(&word, r.chars[end-1], r.chars[end]); end++ {
			c := r.chars[end]
			word.Box = word.Union(r.boxOf(c))
			c.write(&text, c.code)
			r.hasLargeSigns = r.hasLargeSigns || c.isLargeSigns || c.code == '∑' || c.code == '∏' || c.code == '∫'
		}
		word.Text, word.Joined = text.String(), start > 0 && r.chars[start-1].setting != nil
		if first, size := utf8.DecodeRuneInString(word.Text); size == len(word.Text) && unicode.Is(unicode.Co, first) {
			word.Text = "•"
		}
		if !word.Turned {
			word.Top, word.Bottom = word.Baseline-0.75*word.Size, word.Baseline+0.2*word.Size
		}
		// What lies off the page is not shown.
		if word.Size > 0 && word.Size < 1e4 && r.out.Overlaps(word.Box) {
			r.out.Words = append(r.out.Words, word)
		}
		start = end
	}
}

func (r *pageReader) boxOf(c char) layout.Box {
	return r.box(c.edges[0], c.edges[2], c.edges[1], c.edges[3])
}

func (r *pageReader) originOf(c char) (x, y float64) {
	r.call("FPDFText_GetCharOrigin", r.text, c.index, r.scratch, r.scratch+8)
	origin := r.doubles()
	return r.point(origin[0], origin[1])
}

// startWord takes a word's font and baseline from its first character.
func (r *pageReader) startWord(c char) layout.Word {
	left, baseline := r.originOf(c)
	word := layout.Word{Box: r.boxOf(c), Style: c.Style, Size: c.size, Baseline: baseline, Turned: c.turns != r.turns}
	// A font that is drawn from bitmaps may claim any size.
	if !word.Turned && word.Height() > 2*word.Size {
		word.Size = 1.4 * word.Height()
	}
	if !word.Turned && math.Abs(left-word.Left) < word.Size {
		word.Left = left
	}
	return word
}

func (r *pageReader) continues(word *layout.Word, last, c char) bool {
	switch {
	case c.setting == nil || last.code == lineHyphen || (c.turns != r.turns) != word.Turned:
		return false
	case word.Turned:
		return true
	// The punctuation around a name in code is no part of the name.
	case word.Mono && !c.Mono && strings.ContainsRune(".,;:)’”", c.code), !word.Mono && c.Mono && strings.ContainsRune("(‘“”", last.code):
		return false
	case c.setting != last.setting:
		// An exponent or an index is a word of its own.
		if _, baseline := r.originOf(c); math.Abs(baseline-word.Baseline) > 0.07*max(word.Size, c.size) {
			return false
		}
	}
	box := r.boxOf(c)
	return box.Left < word.Right+0.7*word.Size && box.Right > word.Left-0.7*word.Size &&
		box.Top < word.Baseline+0.5*word.Size && box.Bottom > word.Baseline-1.2*word.Size
}
