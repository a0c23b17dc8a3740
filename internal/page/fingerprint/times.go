package fingerprint

import (
	"regexp"
	"slices"
	"strings"
)

const (
	amount = `(?:\d+(?:[.,]\d+)?|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:a )?few|several|a couple of|half an?)`
	unit   = `(?:(?:second|sec|minute|min|hour|hr|day|week|wk|month|mo|year|yr|moment)s?)`
	span   = `(?:` + amount + `\s?` + unit + `|\d+\s?[smhdwy])`
	about  = `(?:(?:about|around|almost|nearly|over|less than|more than|under) )?`
	// stamp is what a server says of the making of this very response.
	stamp = `(?:generated|rendered) (?:in ` + about + `\d+(?:[.,]\d+)? ?(?:ms|s|secs?|(?:milli)?seconds)|` +
		`(?:by .{1,36} )?(?:at|on) \d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d)`

	foreignAmount = `(?:\d+|eine[mr]|wenigen|ein paar|une?|quelques|un[ao]|un[ao]s|uma?|alguns|een)`
	foreignUnit   = `(?:sekunden?|minuten?|stunden?|tag(?:en)?|wochen?|monat(?:en)?|jahr(?:en)?|second[eio]s?|minut[eio]s?|heures?|jours?|` +
		`semaines?|mois|ans?|segundos?|horas?|d[ií]as?|semanas?|m[eê]s(?:es|e|i)?|a[ñn]os?|or[ae]|giorn[oi]|settiman[ae]|ann[oi]|` +
		`seconden|minuut|uur|dag(?:en)?|weken|week|maand(?:en)?|jaar)`
)

// relativeTime has the phrases that count back from the moment of reading. "In 3 days" is left alone: it is as often a promise.
var relativeTime = regexp.MustCompile(`(?i)\b(?:` +
	about + `(?:` + span + `(?:,? (?:and )?` + span + `)*|moments|seconds) ago|(?:just )?now|yesterday|today|last (?:week|month|year)|` +
	`(?:vor|il y a|hace|há) ` + foreignAmount + ` ` + foreignUnit + `|` + foreignAmount + ` ` + foreignUnit + ` (?:fa|geleden|atrás)|` +
	`gerade eben|gestern|ayer|ontem|` + stamp +
	`)\b|\d+ ?(?:秒|分钟?|分鐘|小时|小時|時間|天|日|周|週間?|个月|[かヶ]月|年) ?前|\d+ ?(?:초|분|시간|일|주|개월|년) 전|` +
	`\d+ (?:секунд|минут|час|дн|день|недел|месяц|год|лет)\p{Cyrillic}* назад`)

// cues has a part of each such phrase. The pattern is slow, so it is tried only near one.
var cues = []string{
	" ago", "now", "Now", "esterday", "oday", "ast week", "ast month", "ast year", "vor ", "Vor ", "l y a ", "ace ", "há ", "Há ", " fa", " geleden",
	" atrás", "erade eben", "estern", "ayer", "Ayer", "ntem", "前", " 전", " назад", " Ago", " AGO", "ODAY",
	"enerated ", "endered ",
}

// reach is more than the bytes of a phrase on either side of its cue.
const reach = 76

// RelativeTimes returns the start and end of each phrase such as "2 days ago".
func RelativeTimes(text string) (found [][]int) {
	var places []int
	for _, cue := range cues {
		for from := 0; ; {
			i := strings.Index(text[from:], cue)
			if i < 0 {
				break
			}
			at := from + i
			from = at + len(cue)
			if isCue(cue, text[:at], text[from:]) {
				places = append(places, at)
			}
		}
	}
	slices.Sort(places)
	for i := 0; i < len(places); {
		start, end := max(0, places[i]-reach), places[i]+reach
		for ; i < len(places) && places[i]-reach <= end; i++ {
			end = places[i] + reach
		}
		end = min(end, len(text))
		for _, match := range relativeTime.FindAllStringIndex(text[start:end], -1) {
			found = append(found, []int{start + match[0], start + match[1]})
		}
	}
	return found
}

// isCue tells the short cues from parts of common words, such as "place", "know" and "fast".
func isCue(cue, before, after string) bool {
	switch cue {
	case "ace ":
		return strings.HasSuffix(before, "h") || strings.HasSuffix(before, "H")
	case "now":
		return !strings.HasSuffix(before, "k")
	case " fa":
		return after == "" || after[0] < 'a' || after[0] > 'z'
	}
	return true
}

// ReplaceTimes puts what with returns in place of each relative time, which it counts from 0.
func ReplaceTimes(text string, with func(i int) string) string {
	var out strings.Builder
	done := 0
	for i, match := range RelativeTimes(text) {
		out.WriteString(text[done:match[0]] + with(i))
		done = match[1]
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// Timeless returns text that stays the same while its relative times grow older.
func Timeless(text string) string { return ReplaceTimes(text, func(int) string { return "⌚" }) }
