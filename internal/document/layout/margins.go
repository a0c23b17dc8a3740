package layout

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// marginShare is how much of a page's height, at its top and its foot, may hold running heads.
const marginShare = 0.16

// mostUnconfirmed bounds the number that is taken for a page's when no other page bears that out.
const mostUnconfirmed = 1000

var (
	digits     = regexp.MustCompile(`\d+`)
	pageNumber = regexp.MustCompile(`^(?i:page |p\. ?)?[-–— ]*(?:[A-Z]-)?(\d{1,4}|[ivx]{1,6})[-–— ]*((of|/) ?\d+)?$`)
)

// dropMargins removes the lines at the pages' edges that repeat from page to page, or that count the pages.
func dropMargins(pages []Page, body body) {
	candidates := make([][]line, len(pages))
	seen := map[string]int{}
	for i, page := range pages {
		candidates[i] = edgeLines(page, body)
		var keys []string
		for _, l := range candidates[i] {
			keys = append(keys, marginKeys(l, page, i)...)
		}
		for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
			seen[key]++
		}
	}
	repeats := func(key string) bool {
		return seen[key] >= min(max(len(pages), 2), 3) || seen[key] == 2 && len(pages) <= 5
	}
	for i, page := range pages {
		dropped := map[int]bool{}
		for _, l := range candidates[i] {
			keys := marginKeys(l, page, i)
			// A number that neither is one of the pages nor counts on with them may be a year or a sum.
			number := pageNumber.FindStringSubmatch(l.text())
			counts := number != nil && (valueOf(number[1]) < mostUnconfirmed || slices.ContainsFunc(keys, func(key string) bool { return seen[key] > 1 }))
			isMargin := counts && l.size < 1.8*body.size ||
				l.size < 1.25*body.size && slices.ContainsFunc(keys, repeats)
			// Slides may share a title, but not most of them.
			if isMargin || seen[keys[0]] >= max(3, len(pages)/2) {
				for _, word := range l.words {
					dropped[word.order] = true
				}
			}
		}
		if len(dropped) == 0 {
			continue
		}
		inMargin := func(w Word) bool { return dropped[w.order] }
		pages[i].Words = slices.DeleteFunc(page.Words, inMargin)
	}
}

// edgeLines returns the first and the last lines, if a gap sets them off from the rest.
func edgeLines(page Page, body body) (edges []line) {
	const mostLines = 3
	lines := linesOf(slices.DeleteFunc(slices.Clone(page.Words), func(w Word) bool { return w.Turned }))
	for range 2 {
		for i := 0; i < mostLines && i+1 < len(lines); i++ {
			l := lines[i]
			if min(l.Top-page.Top, page.Bottom-l.Bottom) > marginShare*page.Height() {
				break
			}
			if math.Abs(lines[i+1].baseline-l.baseline) > 1.8*body.size {
				edges = append(edges, lines[:i+1]...)
			}
		}
		slices.Reverse(lines)
	}
	// A table's heading repeats too, but has more parts than a left, a middle and a right.
	return slices.DeleteFunc(edges, func(l line) bool { return len(l.phrases()) > 3 })
}

// marginKeys returns what a line may share with its like on other pages: its place, and its text or how it counts the pages.
func marginKeys(l line, page Page, index int) []string {
	place, text := fmt.Sprint(math.Round((l.baseline-page.Top)/4), " "), l.text()
	keys := []string{place + text}
	for _, at := range digits.FindAllStringIndex(text, 6) {
		n, _ := strconv.Atoi(text[at[0]:at[1]]) // one that is too long counts nothing
		// A heading such as "Step 2" may count the pages too, but is bold and in one piece.
		if len(l.phrases()) == 1 && l.isBold() {
			break
		}
		keys = append(keys, fmt.Sprint(place, text[:at[0]], n-index, "#", text[at[1]:]))
	}
	if phrases := l.phrases(); len(phrases) > 1 {
		for _, outer := range []line{phrases[0], phrases[len(phrases)-1]} {
			if found := pageNumber.FindStringSubmatch(outer.text()); found != nil {
				keys = append(keys, fmt.Sprint(place, valueOf(found[1])-index))
			}
		}
	}
	return keys
}

// valueOf reads a page's number, in digits or in small Roman numerals.
func valueOf(numeral string) int {
	n, err := strconv.Atoi(numeral)
	if err == nil {
		return n
	}
	last := 0
	for _, letter := range strings.ToLower(numeral) {
		value := map[rune]int{'i': 1, 'v': 5, 'x': 10}[letter]
		if value > last {
			n -= 2 * last
		}
		n, last = n+value, value
	}
	return n
}
