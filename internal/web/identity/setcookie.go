package identity

import (
	"cmp"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/internal/web/session"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// These limits are Chromium's.
const (
	mostCookieBytes = 4096
	longestLife     = 400 * 24 * time.Hour
)

// Receive stores the cookies that a response from u sets, as Chromium would.
func (j *Jar) Receive(u *url.URL, header http.Header) {
	for _, line := range header.Values("Set-Cookie") {
		if cookie, taken := parseSetCookie(u, line, time.Now()); taken {
			j.Add([]session.Cookie{cookie})
		}
	}
}

func splitPair(pair string) (name, value string) {
	name, value, named := strings.Cut(pair, "=")
	if !named {
		name, value = "", pair
	}
	return strings.TrimSpace(name), strings.TrimSpace(value)
}

var sameSiteNames = map[string]string{"lax": "Lax", "strict": "Strict", "none": "None"}

// parseSetCookie follows RFC 6265bis. net/http refuses names, values, paths and dates that browsers keep.
func parseSetCookie(u *url.URL, line string, now time.Time) (c session.Cookie, taken bool) {
	pair, rest, _ := strings.Cut(line, ";")
	attributes := map[string]string{}
	for attribute := range strings.SplitSeq(rest, ";") {
		name, value, _ := strings.Cut(attribute, "=")
		attributes[strings.ToLower(strings.TrimSpace(name))] = strings.TrimSpace(value)
	}
	c = session.Cookie{Domain: u.Hostname(), Path: attributes["path"], Expires: -1, SameSite: sameSiteNames[strings.ToLower(attributes["samesite"])]}
	c.Name, c.Value = splitPair(pair)
	_, c.HTTPOnly = attributes["httponly"]
	_, c.Secure = attributes["secure"]
	_, partitioned := attributes["partitioned"]
	if partitioned {
		c.PartitionKey = u.Scheme + "://" + weburl.Site(u.Scheme+"://"+u.Host)
	}
	domain := attributes["domain"]
	if domain != "" {
		c.Domain = "." + strings.ToLower(strings.TrimPrefix(domain, "."))
	}
	if !strings.HasPrefix(c.Path, "/") {
		path := writtenPath(u)
		c.Path = cmp.Or(path[:max(0, strings.LastIndex(path, "/"))], "/")
	}
	latest := float64(now.Add(longestLife).Unix())
	if seconds, err := strconv.ParseInt(attributes["max-age"], 10, 64); err == nil {
		c.Expires = min(max(1, float64(now.Unix())+float64(seconds)), latest)
	} else if date, valid := parseCookieDate(attributes["expires"]); valid {
		c.Expires = min(max(1, float64(date.Unix())), latest)
	}
	size := len(c.Name) + len(c.Value)
	switch {
	case size == 0, size > mostCookieBytes, !mayStore(u, domain),
		c.Secure && !isTrustworthy(u),
		!c.Secure && (partitioned || c.SameSite == "None" || needsSecure(c.Name)),
		strings.HasPrefix(strings.ToLower(c.Name), "__host-") && (domain != "" || attributes["path"] != "/"):
		return c, false
	}
	return c, true
}

// writtenPath returns the path with its escapes, which is how a browser matches it.
func writtenPath(u *url.URL) string { return cmp.Or(u.RawPath, u.EscapedPath()) }

func needsSecure(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, "__secure-") || strings.HasPrefix(name, "__host-")
}

// isTrustworthy reports whether secure cookies go to u. Nobody listens in on loopback.
func isTrustworthy(u *url.URL) bool {
	address, _ := netip.ParseAddr(u.Hostname()) // a name gives the zero address
	return u.Scheme == "https" || address.IsLoopback() || strings.HasSuffix("."+u.Hostname(), ".localhost")
}

// mayStore reports whether a response from u may set a cookie for domain.
func mayStore(u *url.URL, domain string) bool {
	if domain == "" {
		return true
	}
	trial := newMatcher()
	trial.SetCookies(u, []*http.Cookie{{Name: "n", Domain: domain, Path: "/"}})
	return len(trial.Cookies(u)) > 0
}

var dateToken = regexp.MustCompile(`\d+:\d+:\d+|\d+|[A-Za-z]+`)

// parseCookieDate finds a time, a day, a month and a year, in any order and among any other words.
func parseCookieDate(text string) (date time.Time, valid bool) {
	var clock, day, month string
	year := -1
	for _, token := range dateToken.FindAllString(text, -1) {
		number, err := strconv.Atoi(token)
		switch isNumber := err == nil; {
		case strings.Contains(token, ":"):
			clock = cmp.Or(clock, token)
		case isNumber && day == "" && len(token) <= 2:
			day = token
		case isNumber && year < 0:
			year = number
		case !isNumber && month == "" && len(token) >= 3:
			if _, err := time.Parse("Jan", token[:3]); err == nil {
				month = token[:3]
			}
		}
	}
	if year >= 70 && year < 100 {
		year += 1900
	} else if year >= 0 && year < 70 {
		year += 2000
	}
	date, err := time.Parse("2 Jan 2006 15:4:5", fmt.Sprintf("%s %s %04d %s", day, month, year, clock))
	return date, err == nil
}
