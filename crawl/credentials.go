package crawl

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// credentials says which secrets a process has, and holds none of them. Sites must see every process of a crawl as the same visitor.
type credentials struct {
	Form         bool `json:"form,omitempty"`
	Cookies      bool `json:"cookies,omitempty"`
	StorageState bool `json:"storage_state,omitempty"`
	// Headers has names. A password in a start URL counts as Authorization.
	Headers     []string `json:"headers,omitempty"`
	HeaderHosts []string `json:"header_hosts,omitempty"`
	Proxy       bool     `json:"proxy,omitempty"`
}

func credentialsOf(o Options, start []string) credentials {
	id := o.Load.Browser.Identity
	has := credentials{
		Form: o.Login != nil, Cookies: id.CookieFile != "", StorageState: id.StorageState != "",
		Proxy: id.Proxy != "" || len(id.MoreProxies) > 0 || slices.ContainsFunc(start, hasProxyInEnvironment),
	}
	names := map[string]bool{}
	for name := range id.Headers {
		names[http.CanonicalHeaderKey(name)] = true
	}
	if hasPasswordInURL(o) {
		names["Authorization"] = true
	}
	has.Cookies = has.Cookies || names["Cookie"]
	if len(id.Headers) > 0 {
		has.HeaderHosts = id.HeaderHosts
	}
	delete(names, "Cookie")
	has.Headers = slices.Sorted(maps.Keys(names))
	return has
}

func hasPasswordInURL(o Options) bool {
	urls := slices.Clone(o.StartURLs)
	for _, request := range o.StartRequests {
		urls = append(urls, request.URL)
	}
	return slices.ContainsFunc(urls, func(href string) bool { return weburl.Split(href).Userinfo != "" })
}

func hasProxyInEnvironment(href string) bool {
	target, err := url.Parse(weburl.Origin(href))
	if err != nil {
		return false
	}
	proxy, _ := httpproxy.FromEnvironment().ProxyFunc()(target) // a bad proxy is none
	return proxy != nil
}

// missingFrom names what a process that has own lacks.
func (needed credentials) missingFrom(own credentials) (missing []string) {
	if needed.Form && !own.Form {
		missing = append(missing, "its sign-in form (Options.Login)")
	}
	if needed.StorageState && !own.StorageState {
		missing = append(missing, "its saved session (Identity.StorageState)")
	}
	if needed.Cookies && !own.Cookies && !own.StorageState {
		missing = append(missing, "its cookies (Identity.CookieFile)")
	}
	for _, name := range needed.Headers {
		if !slices.Contains(own.Headers, name) {
			missing = append(missing, "its "+name+" header (Identity.Headers)")
		}
	}
	for _, host := range needed.HeaderHosts {
		if !slices.ContainsFunc(own.HeaderHosts, func(other string) bool { return strings.EqualFold(host, other) }) {
			missing = append(missing, "its headers for "+host+" (Identity.HeaderHosts)")
		}
	}
	if needed.Proxy && !own.Proxy {
		missing = append(missing, "a proxy (Identity.Proxy)")
	}
	return missing
}

// checkCredentials refuses a process that sites would take for another visitor than the one who began the stored crawl.
func checkCredentials(stored settings, o Options) error {
	var missing []string
	if stored.Credentials != nil {
		missing = stored.Credentials.missingFrom(credentialsOf(o, stored.Start))
	} else if stored.LoggedIn && !hasLogin(o) {
		// Releases noted only that there was a login.
		missing = []string{"its login (Options.Login or Identity.CookieFile or Identity.StorageState or Identity.Headers)"}
	}
	if len(missing) == 0 {
		return nil
	}
	return badOptions("this process lacks what the crawl began with, and the database holds no secret: give it %s",
		strings.Join(missing, ", "))
}
