// Package identity holds who a run is to the sites that it visits, the same for the browser and for plain HTTP:
// cookies, storage, headers, user agent and proxy.
package identity

import (
	"encoding/base64"
	"fmt"
	"image"
	"maps"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/yoink-browser/yoink/internal/web/egress"
	"github.com/yoink-browser/yoink/internal/web/proxy"
	"github.com/yoink-browser/yoink/internal/web/session"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// Product is the name by which robots.txt can address us.
const Product = "yoink-browser"

// DefaultUserAgent reads as Chrome's, since sites send other clients other pages, and ends with our name.
const DefaultUserAgent = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36 " + Product

// Config has the fields of browser.Identity, which documents them.
type Config struct {
	Headers      http.Header
	HeaderHosts  []string
	CookieFile   string
	StorageState string
	UserAgent    string
	Proxy        string
	MoreProxies  []string
	Insecure     bool
	Languages    []string
	Viewport     image.Point
}

// An Identity is a checked Config with its files read. It is safe for concurrent use.
type Identity struct {
	Jar       *Jar
	Storage   *Storage
	UserAgent string
	Egress    *egress.Dialer
	Insecure  bool
	Device
	// Clock, unless it is nil, returns the time that the page at a URL is to start at.
	Clock func(url string) time.Time
	// SigningIn is set while a login fills in its form. No page is in flight meanwhile.
	SigningIn atomic.Bool

	headers    http.Header
	hosts      hostSet
	listsHosts bool
	// pasted has the Cookie headers, and seeded the hosts whose jar has got them.
	pasted []string
	seeded sync.Map
	// logins has an Authorization value for each origin whose URL came with a password.
	logins    sync.Map
	hasLogins atomic.Bool
}

// New checks config and reads its files.
func New(config Config) (*Identity, error) {
	id := &Identity{Jar: NewJar(), Storage: NewStorage(), UserAgent: config.UserAgent, Insecure: config.Insecure, headers: http.Header{}}
	for name, values := range config.Headers {
		for _, value := range values {
			if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
				return nil, fmt.Errorf("header %q has a character that HTTP does not allow", name)
			}
			switch {
			case strings.EqualFold(name, "Cookie"):
				id.pasted = append(id.pasted, value)
			// Plain HTTP can give a proxy its password this way.
			case !IsOfConnection(name) || strings.EqualFold(name, "Proxy-Authorization"):
				id.headers.Add(name, value)
			}
		}
	}
	if id.UserAgent == "" {
		id.UserAgent = DefaultUserAgent
	}
	if !httpguts.ValidHeaderFieldValue(id.UserAgent) {
		return nil, fmt.Errorf("user agent %q has a character that HTTP does not allow", id.UserAgent)
	}
	var err error
	if id.Device, err = deviceOf(config); err != nil {
		return nil, err
	}
	for _, host := range config.HeaderHosts {
		id.listsHosts = true
		href, err := id.hosts.addWritten(host)
		if err != nil {
			return nil, err
		}
		id.seedCookies(weburl.Hostname(href), strings.HasPrefix(href, "https:"))
	}
	proxies, err := proxy.Parse(append([]string{config.Proxy}, config.MoreProxies...))
	if err != nil {
		return nil, err
	}
	id.Egress = egress.NewDialer(proxies)
	for _, path := range []string{config.StorageState, config.CookieFile} {
		if err := id.readSession(path); err != nil {
			return nil, err
		}
	}
	return id, nil
}

func (id *Identity) readSession(path string) error {
	if path == "" {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	state, err := session.Parse(file)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	id.Jar.AddGiven(state.Cookies)
	id.Storage.AddGiven(state.Origins)
	return nil
}

// Trust lets the headers go to the host and port of a URL that the user named. It returns the URL less
// any user and password, which become a header for that origin, so that no link or record inherits them.
func (id *Identity) Trust(href string) string {
	if len(id.headers) > 0 {
		id.hosts.addOrigin(href)
	}
	id.seedCookies(weburl.Hostname(href), strings.HasPrefix(href, "https:"))
	return id.takeLogin(href)
}

// TrustUnlessListed is Trust for a URL that may have come from a page. If Config.HeaderHosts lists hosts, only those get the headers.
func (id *Identity) TrustUnlessListed(href string) string {
	if id.listsHosts {
		return id.takeLogin(href)
	}
	return id.Trust(href)
}

func (id *Identity) takeLogin(href string) string {
	userinfo := strings.TrimSuffix(weburl.Split(href).Userinfo, "@")
	if userinfo == "" {
		return href
	}
	user, password, _ := strings.Cut(userinfo, ":")
	login := base64.StdEncoding.EncodeToString([]byte(weburl.Unescape(user) + ":" + weburl.Unescape(password)))
	id.logins.Store(weburl.Origin(href), "Basic "+login)
	id.hasLogins.Store(true)
	return strings.Replace(href, userinfo+"@", "", 1)
}

// HasHeaders reports whether any host gets extra headers.
func (id *Identity) HasHeaders() bool { return len(id.headers) > 0 || id.hasLogins.Load() }

// HeadersFor returns the extra headers that may go to href.
func (id *Identity) HeadersFor(href string) http.Header {
	if !id.HasHeaders() {
		return nil
	}
	headers := http.Header{}
	if login, found := id.logins.Load(weburl.Origin(href)); found {
		headers.Set("Authorization", login.(string))
	}
	if id.hosts.has(href) {
		maps.Copy(headers, id.headers)
	}
	return headers
}
