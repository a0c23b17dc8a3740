package number

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// signs has the ways to write each currency besides its code, in lower case. Those under ? are shared.
var signs = readSigns(`
	USD us$; CAD c$ ca$ cad$ cdn$; AUD a$ au$; NZD nz$; HKD hk$; SGD s$ sg$; TWD nt$; MXN mx$; BRL r$; ARS ar$; CLP; COP; UYU; PEN s/ s/.
	EUR € euro euros eur; GBP £; CHF fr. sfr. chf; PLN zł zl pln; CZK kč; HUF ft; RON lei ron; BGN лв лв.; HRK kn; RSD din din. дин rsd
	SEK; NOK; DKK; ISK; BAM; MKD ден; MDL; GEL ₾; AMD ֏; AZN ₼; TRY ₺ tl; RUB ₽ руб руб. рублей рубля; UAH ₴ грн грн.; BYN б.р.; KZT ₸ тг тг.
	JPY 円; CNY rmb; KRW ₩ 원; INR ₹; PKR; LKR; BDT ৳ tk; THB ฿ บาท; VND ₫ đ vnđ; IDR rp rp.; MYR rm; PHP ₱; ILS ₪; IRR تومان
	AED د.إ; SAR ر.س; QAR; KWD; BHD; JOD; OMR; TND; EGP ج.م; MAD dh dhs; ZAR; NGN ₦; KES ksh; ? kr kr. rs rs. р р. 元 ريال`)

// Codes that are also common words or makes count only in the forms above.
var notAsCodes = map[string]bool{"?": true, "AMD": true, "PHP": true, "GEL": true, "PEN": true}

func readSigns(table string) map[string]string {
	signs := map[string]string{}
	for entry := range strings.FieldsFuncSeq(table, func(r rune) bool { return r == ';' || r == '\n' }) {
		forms := strings.Fields(entry)
		if !notAsCodes[forms[0]] {
			signs[forms[0]] = forms[0]
		}
		for _, form := range forms[1:] {
			signs[form] = strings.Trim(forms[0], "?")
		}
	}
	return signs
}

func currencyOf(sign string) (code string, isCurrency bool) {
	if code, is := signs[sign]; is {
		return code, true
	}
	if code, is := signs[strings.ToLower(strings.ReplaceAll(sign, " ", ""))]; is {
		return code, true
	}
	r, size := utf8.DecodeRuneInString(sign)
	return "", size == len(sign) && unicode.Is(unicode.Sc, r)
}

// longestSign is in bytes.
const longestSign = 12

// splitsWord reports whether a sign would end inside a word. Scripts that have no case often have no spaces either.
func splitsWord(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return (unicode.IsLower(last) || unicode.IsUpper(last)) && (unicode.IsLower(first) || unicode.IsUpper(first))
}

// signBefore returns the longest sign that text ends in, and the bytes from there to the end.
func signBefore(text string) (sign string, length int) {
	trimmed := strings.TrimRightFunc(text, unicode.IsSpace)
	for _, end := range []string{trimmed, strings.TrimSuffix(trimmed, ".")} {
		for start := max(0, len(end)-longestSign); start < len(end); start++ {
			if !utf8.RuneStart(end[start]) || end[start] == ' ' || splitsWord(end[:start], end[start:]) {
				continue
			}
			if _, is := currencyOf(end[start:]); is {
				return end[start:], len(text) - start
			}
		}
	}
	return "", 0
}

// signAfter returns the longest sign that text starts with, and the bytes up to its end.
func signAfter(text string) (sign string, length int) {
	rest := strings.TrimLeftFunc(text, unicode.IsSpace)
	for end := min(len(rest), longestSign); end > 0; end-- {
		if end < len(rest) && !utf8.RuneStart(rest[end]) || rest[end-1] == ' ' || splitsWord(rest[:end], rest[end:]) {
			continue
		}
		if _, is := currencyOf(rest[:end]); is {
			return rest[:end], len(text) - len(rest) + end
		}
	}
	return "", 0
}
