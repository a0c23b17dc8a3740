package weburl

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// ToNet returns an http(s) URL in a form whose path and query net/http sends unchanged, directly or through a proxy.
// The fragment is left out. Put the result in a request's URL field: it may not survive String and url.Parse.
//
// net/url insists on escaping some paths, such as /50% and /a|b. Those go out as "GET http://host/50%", which a proxy
// needs and RFC 9112 has every server accept. OriginForm shortens that where there is no proxy.
func ToNet(href string) (*url.URL, error) {
	href, err := Resolve("", href)
	if err != nil {
		return nil, err
	}
	if !IsHTTP(href) {
		return nil, fmt.Errorf("%q is not an http or https URL", Mask(href))
	}
	p := Split(href)
	u := &url.URL{
		Scheme: p.Scheme, Host: p.Host, Path: Unescape(p.Path), RawPath: p.Path,
		RawQuery: strings.TrimPrefix(p.Query, "?"), ForceQuery: p.Query == "?",
	}
	if name, password, ok := strings.Cut(p.Userinfo, ":"); ok {
		u.User = url.UserPassword(Unescape(name), Unescape(password))
	} else if name != "" {
		u.User = url.User(Unescape(name))
	}
	if u.EscapedPath() != p.Path {
		u.Opaque = "//" + p.Host + p.Path
	}
	return u, nil
}

// OriginForm returns ToNet's URL such that the request line has the path alone, as a browser's does.
// Use it for any request but an http one that goes to an HTTP proxy. The result's String may lack the host.
func OriginForm(u *url.URL) *url.URL {
	// net/http would read the start of a path such as //a|b as a host.
	if u.Opaque == "" || strings.HasPrefix(u.RawPath, "//") {
		return u
	}
	direct := *u
	direct.Opaque = u.RawPath
	return &direct
}

// Unescape decodes percent-escapes, and like a browser keeps a % that starts none.
func Unescape(s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '%' && i+2 < len(s) {
			if n, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// FromNet is the reverse of ToNet, less any user and password.
func FromNet(u *url.URL) string {
	href := u.Scheme + "://" + u.Host + cmp.Or(u.RawPath, u.EscapedPath(), "/")
	if u.RawQuery != "" || u.ForceQuery {
		href += "?" + u.RawQuery
	}
	return href
}
