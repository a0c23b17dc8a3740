package number

import (
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An Amount is a number in a text, with the currency beside it.
type Amount struct {
	// Start and End take in the sign.
	Start, End int
	// Digits is the number alone, for Parse.
	Digits string
	// Sign is the currency as it is written, or "" for a bare number.
	Sign string
}

// Currency returns the ISO 4217 code, or "" if several currencies share the sign.
func (a Amount) Currency() string {
	code, _ := currencyOf(a.Sign)
	return code
}

const space = `[ \x{a0}\x{202f}\x{2009}]`

var (
	digitRun = regexp.MustCompile(`^(\d{1,3}(?:(?:` + space + `|['’])\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*)(?:\D|$)`)
	// The groups are cents that the markup sets apart, and cents after a comma and a space, which may also be the next of a list.
	laterCents     = regexp.MustCompile(`^(?:(?:\s?[.,€]?\s?` + CentsMark + `|\s[.,]\s?)(\d\d)|[.,]\s(\d\d))(?:\D|$)`)
	centsAfterSign = regexp.MustCompile(`^(\p{Sc})(\d\d)(?:[^\d.,]|[.,]?$|[.,]\D)`)
	noCents        = regexp.MustCompile(`^[.,:][-–—]+`)
	rangeStart     = regexp.MustCompile(`\d[\d.,]*\s?[-–]\s?$`)
	// What Parse wants of the text before an amount.
	leadIn = regexp.MustCompile(`(?:^|[^\pL\d])([-−–]|[.,])$`)
)

// Amounts yields every number in text. A line break parts a number from a sign more than a space does.
func Amounts(text string) iter.Seq[Amount] {
	return func(yield func(Amount) bool) {
		for from := 0; ; {
			offset := strings.IndexAny(text[from:], "0123456789")
			if offset < 0 {
				return
			}
			amount := amountAt(text, from, from+offset)
			if !yield(amount) {
				return
			}
			from = amount.End
		}
	}
}

// amountAt reads the number that starts at start. The text before from belongs to the last one.
func amountAt(text string, from, start int) Amount {
	end := start + len(leadingDigits(text[start:]))
	a := Amount{Start: start, End: end, Digits: text[start:end]}
	if sign, length := signBefore(text[from:start]); sign != "" {
		a.Sign, a.Start = sign, start-length
	}
	rest := text[end:]
	if groups := centsAfterSign.FindStringSubmatch(rest); groups != nil && a.Sign == "" && !hasCents(a.Digits) {
		return Amount{start, end + len(groups[1]) + 2, a.Digits + "¤" + groups[2], groups[1]}
	}
	if cents := laterCents.FindStringSubmatchIndex(rest); cents != nil && !hasCents(a.Digits) {
		last := max(cents[3], cents[5])
		signAfterCents, _ := signAfter(rest[last:])
		endsText := a.Sign != "" && !strings.ContainsFunc(firstLine(rest[last:]), unicode.IsLetter)
		if cents[2] >= 0 || signAfterCents != "" || endsText {
			a.Digits, a.End = a.Digits+"¤"+rest[last-2:last], end+last
		}
		if strings.Contains(rest[:last], "€") {
			a.Sign = "€"
		}
	} else {
		a.End += len(noCents.FindString(rest))
	}
	if a.Sign != "" {
		return a
	}
	sign, length := signAfter(text[a.End:])
	if sign != "" && !goesWithNext(a, text[a.End:], length) {
		a.Sign, a.End = sign, a.End+length
	}
	return a
}

func leadingDigits(text string) string {
	if groups := digitRun.FindStringSubmatch(text); groups != nil {
		return groups[1]
	}
	return ""
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text[:min(len(text), 40)], "\n")
	return line
}

func hasCents(digits string) bool {
	last := strings.LastIndexAny(digits, ".,")
	return last >= 0 && len(digits)-last != 4
}

// goesWithNext decides for a sign between two numbers, which takes up the first length bytes of rest.
func goesWithNext(a Amount, rest string, length int) bool {
	next := strings.TrimLeftFunc(rest[length:], unicode.IsSpace)
	digits := leadingDigits(next)
	if digits == "" {
		return false
	}
	before, after := gap(rest), gap(rest[length:])
	if before != after {
		return after < before
	}
	own, _ := signAfter(next[len(digits):])
	return own == "" && (!hasCents(a.Digits) || len(digits) > 3 && strings.LastIndexAny(digits, ".,") == len(digits)-3)
}

// gap ranks the space at the start of text.
func gap(text string) int {
	switch r, _ := utf8.DecodeRuneInString(text); {
	case r == '\n':
		return 2
	case unicode.IsSpace(r):
		return 1
	}
	return 0
}

// isolate returns text from the amount on, with what Parse needs to see around it. A range has one sign for both its ends.
func (a Amount) isolate(text string) string {
	before, own := text[:a.Start], text[a.Start:a.End]
	if at := rangeStart.FindStringIndex(before); at != nil && !strings.HasPrefix(own, a.Sign) {
		return text[at[0]:]
	}
	lead := ""
	if groups := leadIn.FindStringSubmatch(before); groups != nil {
		lead = groups[1]
	}
	if at := strings.IndexAny(own, "0123456789"); strings.Contains(a.Digits, "¤") {
		return lead + own[:at] + a.Digits + " " + text[a.End:]
	}
	return lead + text[a.Start:]
}
