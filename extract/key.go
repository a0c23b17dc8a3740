package extract

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// KeyVersion changes whenever Key would give some Request another key, so that stored keys can be told apart.
const KeyVersion = 1

// Key makes a Request's unique key, whatever its UniqueKey field holds.
//
// The key is the URL less a plain fragment and tracking parameters (utm_*, gclid, fbclid), with parameters sorted by
// name. Routes that start with #/ or #! stay, and with keepFragments so does any fragment but a lone #.
// For methods other than GET, the key also covers the method and the payload.
func Key(r *Request, keepFragments bool) string {
	href, err := weburl.Resolve("", r.URL)
	if err != nil {
		href = r.URL
	}
	key, method := urlKey(href, keepFragments), strings.ToUpper(r.Method)
	if method == "" || method == http.MethodGet {
		return key
	}
	sum := sha256.Sum256([]byte(r.Payload))
	return fmt.Sprintf("%s|%x|%s", method, sum[:16], key)
}

func urlKey(href string, keepFragments bool) string {
	p := weburl.Split(href)
	key := href[:len(href)-len(p.Query)-len(p.Fragment)] + canonicalQuery(p.Query)
	isRoute := strings.HasPrefix(p.Fragment, "#/") || strings.HasPrefix(p.Fragment, "#!")
	if isRoute || keepFragments && p.Fragment != "#" {
		key += p.Fragment
	}
	return key
}

// canonicalQuery takes and returns a query with its "?". Values that share a name keep their order, which can matter.
func canonicalQuery(query string) string {
	if query == "" {
		return ""
	}
	parameters := slices.DeleteFunc(strings.Split(query[1:], "&"), func(p string) bool {
		name := strings.ToLower(parameterName(p))
		return p == "" || strings.HasPrefix(name, "utm_") || name == "gclid" || name == "fbclid"
	})
	if len(parameters) == 0 {
		return ""
	}
	slices.SortStableFunc(parameters, func(a, b string) int { return strings.Compare(parameterName(a), parameterName(b)) })
	return "?" + strings.Join(parameters, "&")
}

func parameterName(parameter string) string {
	name, _, _ := strings.Cut(parameter, "=")
	return name
}
