package tab

import (
	"fmt"
	"strings"

	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

// isPrefetch reports whether the browser sends the request on a guess, for rel=prefetch or a speculation rule.
func isPrefetch(request *network.Request) bool {
	for name, value := range request.Headers {
		if strings.HasSuffix(strings.ToLower(name), "purpose") && strings.HasPrefix(fmt.Sprint(value), "prefetch") {
			return true
		}
	}
	return false
}

// interceptsAll reports whether every request has to pass through us, which costs a round trip each.
func (t *Tab) interceptsAll() bool {
	s := t.group.settings
	return s.Explore || s.Identity.HasHeaders() || t.hasProxyPassword() || s.Remote && t.group.Confined
}

// hasProxyPassword reports whether the browser has to log in to the user's proxy by itself.
func (t *Tab) hasProxyPassword() bool {
	return t.group.settings.Remote && t.dialer().Proxies.HasLogin()
}

var patternEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`)

func (t *Tab) interception(inApp, all bool) cdpfetch.EnableParams {
	if all || t.interceptsAll() {
		return cdpfetch.EnableParams{Patterns: []*cdpfetch.RequestPattern{{URLPattern: "*"}}, HandleAuthRequests: new(true)}
	}
	patterns := []*cdpfetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}, {ResourceType: network.ResourceTypeMedia}}
	// Chromium counts a prefetch as a fetch. Moves do without the round trip for each, unless the site has prefetched.
	prompts := t.group.prompts()
	if !inApp || prompts || t.group.prefetches.Load() {
		patterns = append(patterns, &cdpfetch.RequestPattern{ResourceType: network.ResourceTypeFetch})
	}
	if prompts {
		patterns = append(patterns, &cdpfetch.RequestPattern{ResourceType: network.ResourceTypeScript}, &cdpfetch.RequestPattern{ResourceType: network.ResourceTypeStylesheet})
	}
	if s := t.group.settings; s.Remote && !s.Images {
		patterns = append(patterns, &cdpfetch.RequestPattern{ResourceType: network.ResourceTypeImage}, &cdpfetch.RequestPattern{ResourceType: network.ResourceTypeFont})
	}
	for _, key := range t.group.Stalled.list() {
		patterns = append(patterns, &cdpfetch.RequestPattern{URLPattern: patternEscaper.Replace(key) + "*"})
	}
	return cdpfetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(true)}
}

// bypassesServiceWorkers reports whether a service worker would hide requests that we have to see.
// An archive waits until there is one, since bypassing also makes Chromium compile each script anew for each page.
func (t *Tab) bypassesServiceWorkers() bool {
	return t.interceptsAll() || t.dialer().Intercept != nil && t.group.serviceWorker.Load()
}
