// Package number reads numbers and amounts of money as people write them.
package number

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/width"
)

// CentsMark is what selectors.SpacedText puts before cents.
const CentsMark = "\u2063"

var (
	// ErrAmbiguous is for a number such as 1.299.
	ErrAmbiguous = errors.New("it could have a decimal or a thousands separator, and the page does not say its language")

	// The groups are the sign, a separator that leads, the digits with their separators, and cents as in 19€99.
	firstNumber = regexp.MustCompile(`(?:(?:^|[^\pL\d])(-)(?:\pL{0,3}\p{Sc} ?)?|(?:^|[^\pL\d.,])([.,]))?` +
		`(\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*)(?:\p{Sc}(\d\d)(?:\D|$))?`)
	grouped = regexp.MustCompile(`^[1-9]\d{0,2}(?:(?:[.,]\d{3})+|(?:,\d\d)+,\d{3})$`)
	// Four digits after a space are no group of thousands.
	nextNumber = regexp.MustCompile(`\b[ '](\d{4})`)
	// Cents in an element of their own are read as those of 19€99 are.
	centsApart = regexp.MustCompile(`(\d) ?[.,]? ?` + CentsMark + `(\d\d(?:\D|$))`)
	// No sentence has a space before such a sign, so that comes from the markup.
	looseSeparator = regexp.MustCompile(`(\d) ([.,]) ?(\d\d(?:\D|$))`)
	// 1.2k, 1.2 million and 1e6 are not 1.2 and 1.
	scaled = regexp.MustCompile(`^(?:[eE][-+]?\d| ?[千万萬億亿만억]|(?:[kKMB]| ?(?i:` +
		`thousand|tsd|mil|mn|bn|mio|mrd|mln|mld|lakhs?|crores?|тыс|млн|млрд|(?:mi|bi|tri)l[lhj]?i?[oóõãa]\pL*))(?:\PL|$))`)
	// In £1.5m it is no metre.
	moneyInMillions = regexp.MustCompile(`^\D*\p{Sc} ?[\d.,]+m(?:\PL|$)`)
)

// Parse reads the first number in text that has a currency, or else the first of all.
// decimal is the page's decimal sign, or 0 if that is unknown.
// It counts only where the number itself leaves doubt.
func Parse(text string, decimal byte) (json.Number, error) {
	fail := func(cause error) (json.Number, error) {
		return "", fmt.Errorf("%.60q is not read as a number: %w", WithoutCentsMark(text), cause)
	}
	written := width.Fold.String(text)
	for amount := range Amounts(written) {
		if amount.Sign != "" {
			written = amount.isolate(written)
			break
		}
	}
	ascii := strings.Map(toASCII, centsApart.ReplaceAllString(written, "$1¤$2"))
	ascii = looseSeparator.ReplaceAllString(ascii, "$1$2$3")
	ascii = nextNumber.ReplaceAllString(ascii, ";$1")
	at := firstNumber.FindStringSubmatchIndex(ascii)
	if at == nil {
		return fail(errors.New("it has no digits"))
	}
	if scaled.MatchString(ascii[max(at[7], at[9]):]) || moneyInMillions.MatchString(ascii) {
		return fail(errors.New("it has a multiplier"))
	}
	groups := firstNumber.FindStringSubmatch(ascii)
	sign, digits := groups[1], groups[3]
	if groups[2] != "" {
		digits = "0" + groups[2] + digits
	}
	whole, fraction := digits, groups[4]
	if last := strings.LastIndexAny(digits, ".,"); last >= 0 {
		separator := digits[last]
		groupsThousands := grouped.MatchString(digits) && !strings.Contains(digits, otherSeparator(separator))
		if groupsThousands && fraction == "" && strings.IndexByte(digits, separator) == last {
			if decimal == 0 {
				return fail(ErrAmbiguous)
			}
			groupsThousands = separator != decimal
		}
		if !groupsThousands {
			whole, fraction = digits[:last], digits[last+1:]
			if strings.IndexByte(whole, separator) >= 0 || strings.ContainsAny(whole, ".,") && !grouped.MatchString(whole) {
				return fail(errors.New("its separators are not those of any number"))
			}
		}
	}
	number := cmp.Or(strings.TrimLeft(withoutSeparators.Replace(whole), "0"), "0")
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		number += "." + fraction
	}
	if number == "0" {
		sign = ""
	}
	return json.Number(sign + number), nil
}

// WithoutCentsMark keeps the cents apart in a way that shows.
var WithoutCentsMark = strings.NewReplacer(" "+CentsMark, " ", "."+CentsMark, ".", ","+CentsMark, ",", CentsMark, " ").Replace

var withoutSeparators = strings.NewReplacer(".", "", ",", "", " ", "", "'", "")

func otherSeparator(separator byte) string {
	if separator == '.' {
		return ","
	}
	return "."
}

func toASCII(r rune) rune {
	switch {
	case r == '−' || r == '–':
		return '-'
	case r == '’' || r == '٬':
		return '\''
	case r == '٫':
		return '.'
	case unicode.IsSpace(r):
		return ' '
	case unicode.Is(unicode.Cf, r):
		return -1
	case r > '9' && unicode.IsDigit(r):
		// Unicode keeps each script's digits in a run that starts at its zero.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}
	return r
}

// DecimalSign returns the sign that a language writes before a fraction, by CLDR, or 0 for an unknown language.
func DecimalSign(name string) byte {
	tag, err := language.Parse(strings.TrimSpace(name))
	if err != nil || tag.IsRoot() {
		return 0
	}
	if strings.Contains(message.NewPrinter(tag).Sprintf("%.1f", 0.5), ",") {
		return ','
	}
	return '.'
}
