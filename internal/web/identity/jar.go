package identity

import (
	"cmp"
	"maps"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/yoink-browser/yoink/internal/web/session"
)

// CookieID is what makes two cookies the same one.
type CookieID struct{ Domain, Path, Name string }

// IDOf returns a cookie's ID.
func IDOf(c session.Cookie) CookieID { return CookieID{c.Domain, c.Path, c.Name} }

// A Jar is a cookie jar that can list its cookies, for the browser and for a checkpoint.
// net/http's jar still decides which cookies are accepted and sent.
type Jar struct {
	mu      sync.Mutex
	matcher *cookiejar.Jar
	cookies map[CookieID]session.Cookie
	watches map[*Watch]bool
}

// NewJar returns an empty jar.
func NewJar() *Jar {
	return &Jar{matcher: newMatcher(), cookies: map[CookieID]session.Cookie{}, watches: map[*Watch]bool{}}
}

func newMatcher() *cookiejar.Jar {
	matcher, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // never fails
	return matcher
}

// Header returns the Cookie header for u. Values go out as they came, where net/http would strip
// the quotes and commas from the JSON that sites keep in cookies.
func (j *Jar) Header(u *url.URL) string {
	var pairs []string
	for _, c := range j.matcher.Cookies(u) {
		if _, name, _ := strings.Cut(c.Name, ";"); name == "" {
			pairs = append(pairs, c.Value)
		} else {
			pairs = append(pairs, name+"="+c.Value)
		}
	}
	return strings.Join(pairs, "; ")
}

// Receive stores the cookies that a response from u sets.
func (j *Jar) Receive(u *url.URL, header http.Header) {
	for _, line := range header.Values("Set-Cookie") {
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, named := strings.Cut(pair, "=")
		if !named {
			name, value = "", pair
		}
		// net/http refuses names and values that browsers keep, so it reads only the attributes.
		parsed, err := http.ParseSetCookie("n=v;" + attributes)
		if err != nil || strings.TrimSpace(name+value) == "" || !mayStore(u, parsed.Domain) {
			continue
		}
		j.Add([]session.Cookie{received(u, strings.TrimSpace(name), strings.TrimSpace(value), parsed)})
	}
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

var sameSiteNames = map[http.SameSite]string{http.SameSiteLaxMode: "Lax", http.SameSiteStrictMode: "Strict", http.SameSiteNoneMode: "None"}

func received(u *url.URL, name, value string, parsed *http.Cookie) session.Cookie {
	c := session.Cookie{
		Name: name, Value: value, Domain: u.Hostname(), Path: parsed.Path, Expires: -1,
		HTTPOnly: parsed.HttpOnly, Secure: parsed.Secure, SameSite: sameSiteNames[parsed.SameSite],
	}
	if parsed.Domain != "" {
		c.Domain = "." + strings.ToLower(strings.TrimPrefix(parsed.Domain, "."))
	}
	if !strings.HasPrefix(c.Path, "/") {
		c.Path = path.Dir(cmp.Or(u.Path, "/"))
	}
	switch {
	case parsed.MaxAge != 0:
		c.Expires = float64(time.Now().Unix() + int64(parsed.MaxAge))
	case !parsed.Expires.IsZero():
		c.Expires = max(1, float64(parsed.Expires.Unix()))
	}
	return c
}

// Expired reports whether the cookie's time is over.
func Expired(c session.Cookie) bool {
	return c.Expires > 0 && c.Expires <= float64(time.Now().Unix())
}

// Add stores cookies. An expired one removes its namesake.
func (j *Jar) Add(cookies []session.Cookie) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, c := range cookies {
		c.Domain = canonicalDomain(c.Domain)
		old, had := j.cookies[IDOf(c)]
		if old == c || Expired(c) && !had {
			continue
		}
		for watch := range j.watches {
			watch.changed[IDOf(c)] = c
		}
		j.cookies[IDOf(c)] = c
		if Expired(c) {
			delete(j.cookies, IDOf(c))
		}
		j.tellMatcher(c)
	}
}

// canonicalDomain drops the dot from an address or a public suffix such as localhost, as a browser does.
func canonicalDomain(domain string) string {
	host := strings.TrimPrefix(domain, ".")
	if _, err := publicsuffix.EffectiveTLDPlusOne(host); err != nil || net.ParseIP(host) != nil {
		return host
	}
	return domain
}

func (j *Jar) tellMatcher(c session.Cookie) {
	host, shared := strings.CutPrefix(c.Domain, ".")
	// A browser keeps a host's cookie apart from its domain's of the same name, and net/http would not.
	cookie := &http.Cookie{Name: c.Domain + ";" + c.Name, Value: c.Value, Path: c.Path, Secure: c.Secure}
	if shared {
		cookie.Domain = host
	}
	if c.Expires > 0 {
		cookie.Expires = time.Unix(int64(c.Expires), 0)
	}
	if strings.Contains(host, ":") && !strings.HasPrefix(host, "[") {
		host = "[" + host + "]"
	}
	j.matcher.SetCookies(&url.URL{Scheme: "https", Host: host + ":443"}, []*http.Cookie{cookie})
}

// All returns the cookies that have not expired, in a fixed order.
func (j *Jar) All() []session.Cookie {
	j.mu.Lock()
	defer j.mu.Unlock()
	maps.DeleteFunc(j.cookies, func(_ CookieID, c session.Cookie) bool { return Expired(c) })
	return slices.SortedFunc(maps.Values(j.cookies), func(a, b session.Cookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Name, b.Name))
	})
}
