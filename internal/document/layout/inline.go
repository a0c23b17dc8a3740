package layout

import (
	"html"
	"slices"
	"strings"
	"unicode"
)

// inline writes lines as one run of text. It leaves out the styles in plain, which the block has as a whole.
func (w *writer) inline(lines []line, plain Style) string {
	var out strings.Builder
	words := w.flow(lines)
	for len(words) > 0 {
		first, end := words[0], 1
		// An exponent takes the style of its base.
		for end < len(words) && (words[end].Style == first.Style || words[end].script != "") && words[end].Link == first.Link {
			end++
		}
		text := runOf(words[:end])
		for _, mark := range []struct {
			tag   string
			holds bool
		}{
			{"code", first.Mono && !w.body.Mono},
			{"i", first.Italic && !plain.Italic && !first.Mono}, {"b", first.Bold && !plain.Bold && !w.body.Bold},
			{"s", first.struck},
		} {
			if mark.holds {
				text = "<" + mark.tag + ">" + text + "</" + mark.tag + ">"
			}
		}
		if first.Link != "" {
			text = `<a href="` + html.EscapeString(first.Link) + `">` + text + "</a>"
		}
		out.WriteString(first.before + text)
		words = words[end:]
	}
	return out.String()
}

// runOf writes words of one style, but for what comes before the first.
func runOf(words []flowed) string {
	var run strings.Builder
	open := ""
	for i, word := range words {
		if open != "" && word.script != open {
			run.WriteString("</" + open + ">")
		}
		if i > 0 {
			run.WriteString(word.before)
		}
		if word.script != "" && word.script != open {
			run.WriteString("<" + word.script + ">")
		}
		run.WriteString(html.EscapeString(word.Text))
		open = word.script
	}
	if open != "" {
		run.WriteString("</" + open + ">")
	}
	return run.String()
}

// A flowed word has what comes between it and the one before.
type flowed struct {
	Word
	before string
}

func (w *writer) flow(lines []line) (words []flowed) {
	for _, l := range lines {
		own := l.words
		if isRightToLeft(own) {
			own = logicalOrder(own)
		}
		for i, word := range withoutLeaders(own) {
			next := flowed{Word: word, before: " "}
			if word.Link == "" && (strings.HasPrefix(word.Text, "https://") || strings.HasPrefix(word.Text, "http://")) && i < len(own)-1 {
				next.Link = strings.TrimRight(word.Text, ".,;)")
			}
			// The mark of a footnote may stand before its text.
			if word.Size < 0.9*l.size && word.Baseline < l.baseline-0.15*l.size {
				next.script = "sup"
			}
			if len(words) == 0 {
				words = append(words, flowed{Word: next.Word})
				continue
			}
			last := &words[len(words)-1]
			gap := word.Left - last.Right
			switch {
			case i > 0 && word.script != "" && (last.script != word.script || word.Joined):
				next.before = ""
			case i > 0 && gap > -word.Size && (gap < 0.08*l.size && next.script != last.script || gap < 0.25*l.size && word.Joined):
				next.before = ""
			case i == 0 && isUnspaced(lastRune(last.Text)) && isUnspaced(firstRune(word.Text)):
				next.before = ""
			case i == 0 && len(last.Text) > 1 && strings.HasSuffix(last.Text, "-"):
				next.before = ""
				stem := strings.TrimSuffix(last.Text, "-")
				isBroken := unicode.IsLetter(lastRune(stem)) && unicode.IsLower(firstRune(word.Text)) && !strings.ContainsAny(stem, "-/")
				if isBroken && !w.compounds[compoundKey(last.Text+word.Text)] {
					last.Text = stem
				}
			case i == 0 && bullet.MatchString(word.Text):
				next.before = "<br>"
			}
			words = append(words, next)
		}
	}
	return words
}

// withoutLeaders drops the rows of dots that lead the eye to a page's number.
func withoutLeaders(words []Word) (kept []Word) {
	isDot := func(i int) bool { return i >= 0 && i < len(words) && words[i].Text == "." }
	for i, word := range words {
		inRow := isDot(i-2) && isDot(i-1) || isDot(i+1) && isDot(i+2) || isDot(i-1) && isDot(i+1)
		if !isDot(i) || !inRow || len(words) < 6 {
			kept = append(kept, word)
		}
	}
	return kept
}

func readsLeftwards(w Word) bool {
	return unicode.In(firstRune(w.Text), unicode.Hebrew, unicode.Arabic)
}

func isRightToLeft(words []Word) bool { return 2*count(words, readsLeftwards) > len(words) }

// logicalOrder reverses a line, but for the runs in it that read from left to right.
func logicalOrder(words []Word) []Word {
	words = slices.Clone(words)
	slices.Reverse(words)
	for start := 0; start < len(words); start++ {
		end := start
		for end < len(words) && unicode.Is(unicode.Latin, firstRune(words[end].Text)) {
			end++
		}
		slices.Reverse(words[start:end])
		start = end
	}
	return words
}
