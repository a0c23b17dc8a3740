package pdf

import (
	"cmp"
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/text/unicode/norm"

	"github.com/yoink-browser/yoink/internal/document/layout"
)

// The flags of a font's descriptor.
const fixedPitch, italic, forceBold = 1, 1 << 6, 1 << 18

var (
	boldName   = regexp.MustCompile(`(?i)bold|black|heavy|demi|[-+]?CMBX|SFBX|-medi\b|-bd\b`)
	italicName = regexp.MustCompile(`(?i)ital|oblique|CMTI|-it\b`)
	monoName   = regexp.MustCompile(`(?i)mono|courier|consol|menlo|typewriter|CMTT|CMSLTT|SFTT|NimbusMon`)
	symbolName = regexp.MustCompile(`(?i)dings|dingbats`)
)

type font struct {
	layout.Style
	isSymbols bool
}

// readWords splits the characters at spaces, and wherever one does not follow on from the last.
func (r *pageReader) readWords() error {
	for start := 0; start < len(r.chars); {
		if r.isSpace(start) {
			start++
			continue
		}
		word, isSymbols, err := r.startWord(start)
		if err != nil {
			return err
		}
		var text strings.Builder
		end := start
		for ; end == start || end < len(r.chars) && r.continues(&word, end); end++ {
			word.Box = word.Union(r.charBox(end))
			text.WriteString(r.charText(end))
		}
		word.Text = cleanText(text.String(), isSymbols)
		word.Joined = start > 0 && !r.isSpace(start-1)
		if !word.Turned {
			word.Top, word.Bottom = word.Baseline-0.75*word.Size, word.Baseline+0.2*word.Size
		}
		// What lies off the page is not shown.
		if word.Text != "" && word.Size > 0 && word.Size < 1e4 && r.out.Overlaps(word.Box) {
			r.out.Words = append(r.out.Words, word)
		}
		start = end
	}
	return nil
}

func (r *pageReader) isSpace(i int) bool {
	return r.chars[i].Text != "" && strings.TrimSpace(r.chars[i].Text) == ""
}

func (r *pageReader) charBox(i int) layout.Box {
	p := r.chars[i].PointPosition
	return r.box(p.Left, p.Bottom, p.Right, p.Top)
}

// charText puts together a character that PDFium gives as two halves.
func (r *pageReader) charText(i int) string {
	if r.chars[i].Text != string(utf8.RuneError) {
		return r.chars[i].Text
	}
	var halves [2]rune
	for j := range halves {
		if code, err := r.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: r.text, Index: i + j}); err == nil {
			halves[j] = rune(code.Unicode)
		}
	}
	if halves[0] >= 0xdc00 && halves[0] <= 0xdfff {
		return ""
	}
	return string(utf16.DecodeRune(halves[0], halves[1]))
}

func (r *pageReader) continues(word *layout.Word, i int) bool {
	if r.isSpace(i) || r.chars[i-1].Text == "\x02" || (turnsOf(r.chars[i]) != r.turns) != word.Turned {
		return false
	}
	box := r.charBox(i)
	if word.Turned {
		return true
	}
	// The punctuation around a name in code is no part of the name.
	if word.Mono && strings.Contains(".,;:)’”", r.chars[i].Text) && !r.fontAt(i).Mono {
		return false
	}
	if !word.Mono && strings.Contains("(‘“”", r.chars[i-1].Text) && r.fontAt(i).Mono {
		return false
	}
	letter, _ := utf8.DecodeRuneInString(r.chars[i].Text)
	isOffLine := unicode.In(letter, unicode.Latin, unicode.Digit) &&
		(box.Bottom < word.Baseline-0.2*word.Size || unicode.IsDigit(letter) && box.Bottom > word.Baseline+0.3*word.Size)
	isNear := box.Left < word.Right+0.7*word.Size && box.Right > word.Left-0.7*word.Size &&
		box.Top < word.Baseline+0.5*word.Size && box.Bottom > word.Baseline-1.2*word.Size
	return isNear && !isOffLine
}

// A glyph is a word's first two characters with the measures of their outlines, which tell its font from others.
// Asking PDFium for the font takes many calls.
type glyph struct {
	first, second string
	measures      [4]int32
}

// glyphAt reports false if the measures say too little.
func (r *pageReader) glyphAt(i int) (_ glyph, isTelling bool) {
	box := r.charBox(i)
	g := glyph{first: r.chars[i].Text}
	measures := []float64{box.Width(), box.Height()}
	if i+1 < len(r.chars) && !r.isSpace(i+1) {
		next := r.charBox(i + 1)
		g.second, measures = r.chars[i+1].Text, append(measures, next.Width(), next.Left-box.Left)
	}
	for j, measure := range measures {
		g.measures[j] = int32(math.Round(measure * 200))
	}
	// A table of contents has thousands of dots.
	return g, box.Height() > 0 && (g.second != "" || g.first == ".") && turnsOf(r.chars[i]) == r.turns
}

// A setting is the font of a glyph, and how far its origin is from the lower left of its outline.
type setting struct {
	font
	size, dx, dy float64
}

// startWord takes a word's font and baseline from its first character.
func (r *pageReader) startWord(i int) (word layout.Word, isSymbols bool, err error) {
	word = layout.Word{Box: r.charBox(i), Turned: turnsOf(r.chars[i]) != r.turns}
	key, isTelling := r.glyphAt(i)
	set, known := r.glyphs[key]
	if !known || !isTelling {
		if set, err = r.settingOf(i); err != nil {
			return word, false, err
		}
	}
	if isTelling {
		r.glyphs[key] = set
	}
	word.Style, word.Size, word.Baseline = set.Style, set.size, word.Bottom+set.dy
	// A font that is drawn from bitmaps may claim any size.
	if !word.Turned && word.Height() > 2*word.Size {
		word.Size = 1.4 * word.Height()
	}
	if !word.Turned && math.Abs(set.dx) < word.Size {
		word.Left += set.dx
	}
	return word, set.isSymbols, nil
}

func (r *pageReader) settingOf(i int) (setting, error) {
	size, sizeErr := r.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: r.text, Index: i})
	matrix, matrixErr := r.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: r.text, Index: i})
	origin, err := r.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: r.text, Index: i})
	if err := cmp.Or(sizeErr, matrixErr, err); err != nil {
		return setting{}, err
	}
	scale, box := math.Hypot(float64(matrix.Matrix.C), float64(matrix.Matrix.D)), r.charBox(i)
	x, y := r.point(origin.X, origin.Y)
	return setting{r.fontAt(i), math.Abs(size.FontSize) * scale, x - box.Left, y - box.Bottom}, nil
}

func (r *pageReader) fontAt(i int) font {
	info, err := r.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: r.text, Index: i})
	if err != nil {
		return font{} // a character may have none
	}
	known, found := r.fonts[info.FontName]
	if !found {
		known = fontOf(info.FontName, info.Flags)
		r.fonts[info.FontName] = known
	}
	return known
}

func fontOf(name string, flags int) font {
	return font{layout.Style{
		Bold: flags&forceBold != 0 || boldName.MatchString(name), Italic: flags&italic != 0 || italicName.MatchString(name),
		Mono: monoName.MatchString(name) || flags&fixedPitch != 0 && name == "",
	}, symbolName.MatchString(name)}
}

// cleanText spells out ligatures, and gives the signs of symbol fonts their usual codes.
func cleanText(text string, isSymbols bool) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == 2 || r == '\u00ad' || r == '\ufffe': // a hyphen at the end of a line
			out.WriteByte('-')
		case r >= 'ﬀ' && r <= 'ﬆ':
			out.WriteString(norm.NFKC.String(string(r)))
		case r == '\uf0fc' || isSymbols && r == 'ü':
			out.WriteRune('✓')
		case r == '\uf0fb' || isSymbols && r == 'û':
			out.WriteRune('✗')
		case (unicode.Is(unicode.Co, r) || isSymbols && r < 0x100) && len(text) == utf8.RuneLen(r):
			out.WriteRune('•')
		case unicode.IsControl(r): // the font does not say what this is
			out.WriteRune(utf8.RuneError)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
