package httpapi

import (
	"crypto/sha256"
	"crypto/subtle"
	"mime"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/yoink-browser/yoink/internal/app/service/problem"
)

// admit asks for the token. With none, it refuses whatever a web page could have made a browser send.
func admit(r *http.Request, token string) error {
	if token != "" {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if scheme == "" && isWebSocket(r) {
			scheme, given = "Bearer", keyOfWebSocket(r)
		}
		want, got := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(strings.TrimSpace(given)))
		if subtle.ConstantTimeCompare(want[:], got[:]) != 1 || !strings.EqualFold(scheme, "Bearer") {
			return problem.New(http.StatusUnauthorized, "UNAUTHORIZED", "send the service's token as Authorization: Bearer TOKEN")
		}
		return nil
	}
	site := r.Header.Get("Sec-Fetch-Site")
	// A page can have its own name resolve to loopback, and is then known by its Host alone.
	if r.Header.Get("Origin") != "" || site != "" && site != "none" || !isLoopback((&url.URL{Host: r.Host}).Hostname()) {
		return problem.New(http.StatusForbidden, "FORBIDDEN", "without --token, the service refuses a request that comes from a web page, or whose Host is not loopback")
	}
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); r.Method == http.MethodPost && mediaType != "application/json" {
		return problem.New(http.StatusUnsupportedMediaType, "BAD_REQUEST", "send the header Content-Type: application/json")
	}
	return nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
