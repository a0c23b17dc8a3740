package identity

import (
	"fmt"
	"strings"
	"sync"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// hostSet says where secret headers may go. Another port is another server, and plain HTTP would show
// them on the wire, so an origin stands only for itself and its https twin.
type hostSet struct {
	origins   sync.Map
	hostnames sync.Map
}

// addWritten takes a hostname, which stands for any port, or host:port, or an origin. It returns that as a URL.
func (s *hostSet) addWritten(host string) (string, error) {
	href, err := weburl.Resolve("", host)
	if !strings.Contains(host, "://") {
		href, err = weburl.Resolve("", "http://"+host)
	}
	if err != nil || !weburl.IsHTTP(href) || strings.Contains(host, "*") {
		return "", fmt.Errorf("header host %q is not a host: write api.example.com or api.example.com:8443", weburl.Mask(host))
	}
	if strings.LastIndex(host, ":") > strings.LastIndex(host, "]") {
		s.addOrigin(href)
	} else {
		s.hostnames.Store(weburl.Hostname(href), true)
	}
	return href, nil
}

func (s *hostSet) addOrigin(href string) {
	origin := weburl.Origin(href)
	s.origins.Store(origin, true)
	s.origins.Store(weburl.Origin(strings.Replace(origin, "http://", "https://", 1)), true)
}

func (s *hostSet) has(href string) bool {
	_, byOrigin := s.origins.Load(weburl.Origin(href))
	_, byName := s.hostnames.Load(weburl.Hostname(href))
	return byOrigin || byName
}
