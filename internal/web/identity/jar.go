package identity

import (
	"cmp"
	"maps"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/yoink-browser/yoink/internal/web/session"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// CookieID is what makes two cookies the same one.
type CookieID struct{ Domain, Path, Name, PartitionKey string }

// IDOf returns a cookie's ID.
func IDOf(c session.Cookie) CookieID { return CookieID{c.Domain, c.Path, c.Name, c.PartitionKey} }

// A Jar is a cookie jar that can list its cookies, for the browser and for a checkpoint.
// net/http's jar still decides which cookies are sent.
type Jar struct {
	mu      sync.Mutex
	matcher *cookiejar.Jar
	cookies map[CookieID]session.Cookie
	watches map[*Watch]bool
	// bySite has each site's cookies, the least recently set first.
	bySite map[string][]CookieID
	// seeds are the cookies that came from a pasted header, and have not been renewed.
	seeds map[CookieID]bool
	// unused has the cookies from the user's files whose hosts have had no request, by their domains.
	unused map[string][]CookieID
}

// Past mostPerSite cookies, Chromium drops a site's oldest until keptPerSite are left.
const mostPerSite, keptPerSite = 180, 150

// NewJar returns an empty jar.
func NewJar() *Jar {
	return &Jar{
		matcher: newMatcher(), cookies: map[CookieID]session.Cookie{}, watches: map[*Watch]bool{},
		bySite: map[string][]CookieID{}, seeds: map[CookieID]bool{}, unused: map[string][]CookieID{},
	}
}

func newMatcher() *cookiejar.Jar {
	matcher, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // never fails
	return matcher
}

// Header returns the Cookie header for u. Values go out as they came, where net/http would strip
// the quotes and commas from the JSON that sites keep in cookies.
func (j *Jar) Header(u *url.URL) string {
	j.Use(u.Hostname())
	var pairs []string
	target := &url.URL{Scheme: u.Scheme, Host: u.Host, Path: writtenPath(u)}
	if isTrustworthy(u) {
		target.Scheme = "https"
	}
	for _, c := range j.matcher.Cookies(target) {
		if _, name, _ := strings.Cut(c.Name, ";"); name == "" {
			pairs = append(pairs, c.Value)
		} else {
			pairs = append(pairs, name+"="+c.Value)
		}
	}
	return strings.Join(pairs, "; ")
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
		// A pasted header does not say which domain and path its cookies had, so the site's own of that name replaces one.
		for seed := range j.seeds {
			if seed.Name == c.Name && seed != IDOf(c) && strings.HasSuffix("."+seed.Domain, "."+strings.TrimPrefix(c.Domain, ".")) {
				j.remove(seed)
			}
		}
		j.store(c)
	}
}

// Seed stores the cookies of a pasted header.
func (j *Jar) Seed(cookies []session.Cookie) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, c := range cookies {
		j.store(c)
		j.seeds[IDOf(c)] = true
	}
}

// IsSeed reports whether the cookie is still as a pasted header had it.
func (j *Jar) IsSeed(c session.Cookie) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.seeds[IDOf(c)]
}

func (j *Jar) store(c session.Cookie) {
	id := IDOf(c)
	old, had := j.cookies[id]
	if old == c || Expired(c) && !had {
		return
	}
	for watch := range j.watches {
		watch.changed[id] = c
	}
	j.tellMatcher(c)
	delete(j.seeds, id)
	site := weburl.Site("http://" + strings.TrimPrefix(c.Domain, "."))
	j.bySite[site] = slices.DeleteFunc(j.bySite[site], func(other CookieID) bool { return other == id })
	if Expired(c) {
		delete(j.cookies, id)
		return
	}
	if j.cookies[id], j.bySite[site] = c, append(j.bySite[site], id); len(j.bySite[site]) > mostPerSite {
		j.evict(site)
	}
}

// evict drops a site's oldest cookies. As in Chromium, secure ones go last. So do a pasted header's.
func (j *Jar) evict(site string) {
	var ordinary, precious []CookieID
	for _, id := range j.bySite[site] {
		if j.cookies[id].Secure || j.seeds[id] {
			precious = append(precious, id)
		} else {
			ordinary = append(ordinary, id)
		}
	}
	for _, id := range append(ordinary, precious...)[:len(j.bySite[site])-keptPerSite] {
		j.remove(id)
	}
}

func (j *Jar) remove(id CookieID) {
	j.store(session.Cookie{Domain: id.Domain, Path: id.Path, Name: id.Name, PartitionKey: id.PartitionKey, Expires: 1})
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
	cookie := &http.Cookie{Name: c.Domain + " " + c.PartitionKey + ";" + c.Name, Value: c.Value, Path: c.Path, Secure: c.Secure}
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
	return slices.DeleteFunc(slices.SortedFunc(maps.Values(j.cookies), func(a, b session.Cookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Name, b.Name), cmp.Compare(a.PartitionKey, b.PartitionKey))
	}), Expired)
}
