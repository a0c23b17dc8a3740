package identity

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/session"
)

var connectionHeaders = []string{"Connection", "Content-Length", "Cookie2", "Keep-Alive", "Set-Cookie", "Te", "Trailer", "Transfer-Encoding", "Upgrade"}

// IsOfConnection reports whether a header is the client's own business. Chromium refuses a request that is given one,
// and they come along whenever a request is copied from a browser's tools.
func IsOfConnection(name string) bool {
	name = http.CanonicalHeaderKey(name)
	return slices.Contains(connectionHeaders, name) || strings.HasPrefix(name, "Proxy-")
}

// readByScripts matches the cookies that a page has to copy into its requests.
var readByScripts = regexp.MustCompile(`(?i)[cx]srf`)

// seedCookies puts a pasted Cookie header's cookies in the jar, for one host. There the site can renew them, and add its own.
func (id *Identity) seedCookies(hostname string, secure bool) {
	if len(id.pasted) == 0 {
		return
	}
	if _, done := id.seeded.LoadOrStore(hostname, true); done {
		return
	}
	var cookies []session.Cookie
	for pair := range strings.SplitSeq(strings.Join(id.pasted, ";"), ";") {
		if name, value := splitPair(pair); name+value != "" {
			cookies = append(cookies, session.Cookie{
				Name: name, Value: value, Domain: strings.Trim(hostname, "[]"), Path: "/", Expires: -1,
				HTTPOnly: !readByScripts.MatchString(name), Secure: secure || needsSecure(name),
			})
		}
	}
	id.Jar.Seed(cookies)
}
