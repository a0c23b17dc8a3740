// Package layout turns words at places on pages into HTML in reading order, with headings, lists and tables.
//
//	margins.go              running heads and page numbers
//	formulas.go             exponents, indices, fractions and roots
//	strokes.go              lines that strike words out, or stand for underscores
//	pictures.go             where pictures stand
//	rules.go, ruled.go      tables that are drawn with lines
//	lines.go, columns.go    lines, and the order of columns of text
//	aligned.go, cells.go    tables that only white space sets out
//	paragraphs.go, html.go  paragraphs, headings, lists and code
package layout

import (
	"context"
	"math"
	"slices"
	"unicode"
)

// A Box is in points, with y growing downwards.
type Box struct{ Left, Top, Right, Bottom float64 }

// Width is Right less Left.
func (b Box) Width() float64 { return b.Right - b.Left }

// Height is Bottom less Top.
func (b Box) Height() float64 { return b.Bottom - b.Top }

// Union returns the smallest box around both.
func (b Box) Union(o Box) Box {
	return Box{min(b.Left, o.Left), min(b.Top, o.Top), max(b.Right, o.Right), max(b.Bottom, o.Bottom)}
}

// Overlaps reports whether the boxes share a point.
func (b Box) Overlaps(o Box) bool {
	return b.Left <= o.Right && o.Left <= b.Right && b.Top <= o.Bottom && o.Top <= b.Bottom
}

// Covers reports whether the middle of o is in b.
func (b Box) Covers(o Box) bool {
	x, y := o.middle()
	return b.Overlaps(Box{x, y, x, y})
}

func (b Box) middle() (x, y float64) { return (b.Left + b.Right) / 2, (b.Top + b.Bottom) / 2 }

// A Style is what a word's font says, and whether a line runs through it.
type Style struct{ Bold, Italic, Mono, struck bool }

// A Word is a run of characters with no space.
type Word struct {
	Box
	Style
	Text, Link     string
	Baseline, Size float64
	// Joined is set if no space came before it in the file. Turned is set if it runs in another direction than the page.
	Joined, Turned bool

	// order is its place in the file.
	order int
	// script is sup or sub for a word that is attached to the one before as its exponent or its index. It has that one's baseline.
	script string
	// table is set for a word that stands in for a whole table.
	table *table
}

// A Page has its words in the order of the file.
type Page struct {
	Box
	Words []Word
	// Rules are level and upright lines, and Shades are filled rectangles.
	Rules, Shades []Box
	// Links are those that lie over no word.
	Links    []string
	Pictures []Picture
}

// HTML returns the body of a document. If ctx ends, it has only the start. It changes the pages.
func HTML(ctx context.Context, pages []Page) string {
	body := bodyStyle(pages)
	for i := range pages {
		page := &pages[i]
		readStrokes(page)
		joinFractions(page)
		markScripts(page.Words)
		for j := range page.Words {
			page.Words[j].order = j
		}
	}
	dropMargins(pages, body)
	dropOrnaments(pages)
	var blocks []block
	for _, page := range pages {
		if ctx.Err() != nil {
			break
		}
		rules, first := newRules(page), len(blocks)
		words := replaceRuledTables(page.Words, rules)
		turned := slices.DeleteFunc(slices.Clone(words), func(w Word) bool { return !w.Turned })
		for _, column := range readingOrder(slices.DeleteFunc(words, func(w Word) bool { return w.Turned }), 0) {
			blocks = append(blocks, blocksOf(replaceAlignedTables(column, rules, body), body)...)
		}
		blocks = append(blocks[:first], withPictures(blocks[first:], page.Pictures)...)
		if len(turned) > 0 {
			blocks = append(blocks, block{lines: []line{{words: turned}}, isAside: true})
		}
		if len(page.Links) > 0 {
			blocks = append(blocks, block{links: page.Links, isAside: true})
		}
	}
	return writeBlocks(joinBroken(blocks), compounds(pages), body)
}

// A body is the font that most of a document is set in.
type body struct {
	size float64
	Style
}

func bodyStyle(pages []Page) (b body) {
	sizes := map[float64]int{}
	all, mono, bold := 0, 0, 0
	for _, page := range pages {
		for _, word := range page.Words {
			sizes[math.Round(word.Size*2)/2] += len(word.Text) * textWeight(word)
			all++
			if word.Mono {
				mono++
			}
			if word.Bold {
				bold++
			}
		}
	}
	for size, count := range sizes {
		if count > sizes[b.size] || count == sizes[b.size] && size < b.size {
			b.size = size
		}
	}
	b.Mono, b.Bold = mono > all*9/10, bold > all*3/4
	return b
}

// textWeight lets running text outweigh the figures of tables, which are often set smaller.
func textWeight(word Word) int {
	if first := firstRune(word.Text); unicode.IsLower(first) || unicode.Is(unicode.Lo, first) {
		return 10
	}
	return 1
}

func count[T any](items []T, matches func(T) bool) (n int) {
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}
