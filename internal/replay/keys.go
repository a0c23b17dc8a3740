package replay

import (
	"crypto/sha256"
	"mime"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/internal/warc"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const (
	// clockSlack is how far from the capture a number may lie and still be taken for the time.
	clockSlack = 48 * time.Hour
	// mostBlanked bounds the values of one request that may each be a random one.
	mostBlanked = 8
)

var (
	// timeOrChance matches seconds or milliseconds since 1970, an ISO time, Math.random(), and the name of a JSONP callback.
	timeOrChance = regexp.MustCompile(`jQuery\d+_\d+|\b\d{10}(\d{3})?(\.\d+)?\b|\b0\.\d{6,}|\d{4}-\d\d-\d\dT\d\d(:|%3A)[\d:.%A]+Z?`)
	// value matches that of a parameter or of a JSON key.
	value = regexp.MustCompile(`(?:=|":\s*"?)([\w.-]{4,})`)
	// looksRandom leaves out words, dates, and the numbers that a page counts up.
	looksRandom = regexp.MustCompile(`^\d{6,}$|^[\da-f]{8}(-[\da-f]{4}){3}-|[A-Za-z]\d|\d[A-Za-z]`)
)

// A question is a request, in the form in which it is looked up.
type question struct {
	method, address string
	// details has the query and the body.
	details   string
	wantsHTML bool
	// page is the one that asked, if the Referer names it.
	page string
}

func questionOf(href string, r warc.Request) question {
	parts := weburl.Split(href)
	q := question{
		method: r.Method, address: weburl.Origin(href) + parts.Path, details: parts.Query + "\n" + string(r.Body),
		wantsHTML: strings.HasPrefix(r.Header.Get("Accept"), "text/html"),
	}
	if _, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); parameters["boundary"] != "" {
		q.details = strings.ReplaceAll(q.details, parameters["boundary"], "")
	}
	if referer := r.Header.Get("Referer"); !q.wantsHTML && weburl.IsHTTP(referer) && weburl.Origin(referer) == weburl.Origin(href) {
		q.page = referer
	}
	return q
}

// url returns the address, as the Referer of the page's own requests has it.
func (q question) url() string {
	query, _, _ := strings.Cut(q.details, "\n")
	return q.address + query
}

// key names the question with other details. With a page, it names the answers that this page got.
func (q question) key(details, page string) string {
	sum := sha256.Sum256([]byte(strings.Join([]string{q.method, q.address, strconv.FormatBool(q.wantsHTML), page, details}, "\x00")))
	return string(sum[:16])
}

// alternatives returns the questions whose answers would do, the best first.
func (q question) alternatives() []question {
	other := q
	other.wantsHTML = !q.wantsHTML
	if q.method != http.MethodHead {
		return []question{q, other}
	}
	get := q
	get.method = http.MethodGet
	return append([]question{q, other}, get.alternatives()...)
}

// A variant is a question's details, with some values blanked.
type variant struct {
	details string
	// isGuess is set if a value is blanked that only may be random.
	isGuess bool
}

// variants returns the details as they are, then without times, and then without one or all of the values that mayBeRandom picks.
// isTime picks among the values that look like one.
func (q question) variants(isTime, mayBeRandom func(string) bool) []variant {
	variants := []variant{{details: q.details}}
	timeless := timeOrChance.ReplaceAllStringFunc(q.details, func(text string) string {
		if isTime(text) {
			return "*"
		}
		return text
	})
	if timeless != q.details {
		variants = append(variants, variant{details: timeless})
	}
	// A page is never taken for another.
	if q.wantsHTML {
		return variants
	}
	var allBlanked strings.Builder
	done, singles, random := 0, 0, 0
	for _, match := range value.FindAllStringSubmatchIndex(timeless, 8*mostBlanked) {
		start, end := match[2], match[3]
		if !mayBeRandom(timeless[start:end]) {
			continue
		}
		singles++
		if singles <= mostBlanked {
			variants = append(variants, variant{timeless[:start] + "*" + timeless[end:], true})
		}
		if looksRandom.MatchString(timeless[start:end]) {
			allBlanked.WriteString(timeless[done:start] + "*")
			done, random = end, random+1
		}
	}
	if random > 1 {
		variants = append(variants, variant{allBlanked.String() + timeless[done:], true})
	}
	return variants
}

// isNear reports whether what timeOrChance has matched is chance, or a time between two others.
func isNear(text string, from, to time.Time) bool {
	at, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	if err != nil {
		seconds, err := strconv.ParseInt(text[:min(len(text), 10)], 10, 64)
		if err != nil {
			return true
		}
		at = time.Unix(seconds, 0)
	}
	return at.After(from.Add(-clockSlack)) && at.Before(to.Add(clockSlack))
}
