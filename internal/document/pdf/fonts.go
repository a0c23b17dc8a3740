package pdf

import (
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/yoink-browser/yoink/internal/document/layout"
	"github.com/yoink-browser/yoink/internal/document/symbolfont"
)

// The flags of a font's descriptor.
const fixedPitch, italic, forceBold = 1, 1 << 6, 1 << 18

var (
	boldName       = regexp.MustCompile(`(?i)bold|black|heavy|demi|[-+]?CMBX|SFBX|-medi\b|-bd\b`)
	italicName     = regexp.MustCompile(`(?i)ital|oblique|CMTI|-it\b`)
	monoName       = regexp.MustCompile(`(?i)mono|courier|consol|menlo|typewriter|CMTT|CMSLTT|SFTT|NimbusMon`)
	ornamentsName  = regexp.MustCompile(`(?i)dings|dingbats`)
	largeSignsName = regexp.MustCompile(`(?i)CMEX|MathExt|[tp]xex|MTEX`)
)

type font struct {
	layout.Style
	name                      string
	isOrnaments, isLargeSigns bool
}

// A setting is what the characters of one text object share.
type setting struct {
	*font
	size float64
	// turns counts quarter turns clockwise.
	turns int
}

// settingAt returns that of a character.
func (r *pageReader) settingAt(i handle) *setting {
	object := r.call("FPDFText_GetTextObject", r.text, i)
	if known := r.settings[object]; known != nil {
		return known
	}
	size := r.callForDouble("FPDFText_GetFontSize", r.text, i)
	r.call("FPDFText_GetMatrix", r.text, i, r.scratch)
	m := r.floats()
	set := &setting{r.fontAt(i), math.Abs(size) * math.Hypot(m[2], m[3]), int(math.Round(math.Atan2(m[2], m[0])/(math.Pi/2))) & 3}
	if object != 0 {
		r.settings[object] = set
	}
	return set
}

func (r *pageReader) fontAt(i handle) *font {
	const longestName = 256
	size := r.call("FPDFText_GetFontInfo", r.text, i, r.scratch+4, longestName, r.scratch)
	if size <= 0 || size > longestName {
		return &font{} // a character may have none
	}
	name, flags := r.result(4 + size)[4:], r.ints()[0]
	known := r.fonts[string(name)]
	if known == nil {
		known = fontOf(cString(name), flags)
		r.fonts[string(name)] = known
	}
	return known
}

func fontOf(name string, flags int32) *font {
	return &font{layout.Style{
		Bold: flags&forceBold != 0 || boldName.MatchString(name), Italic: flags&italic != 0 || italicName.MatchString(name),
		Mono: monoName.MatchString(name) || flags&fixedPitch != 0 && name == "",
	}, name, ornamentsName.MatchString(name), largeSignsName.MatchString(name)}
}

// write spells out a ligature, and gives the sign of a symbol font its usual code.
func (f *font) write(out *strings.Builder, r rune) {
	switch {
	case r == lineHyphen || r == '\u00ad' || r == '\ufffe':
		out.WriteByte('-')
	case r >= 'ﬀ' && r <= 'ﬆ':
		out.WriteString(norm.NFKC.String(string(r)))
	case symbolfont.IsPrivate(r) || f.isOrnaments:
		out.WriteRune(symbolfont.Decode(f.name, r))
	case unicode.IsControl(r): // the font does not say what this is
		out.WriteRune(utf8.RuneError)
	default:
		out.WriteRune(r)
	}
}
