package session

import (
	"errors"
	"fmt"
	"io"
	"math"
	"net/netip"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const (
	maxSize = 64 << 20
	// lastExpiry is the last second of the year 9999.
	lastExpiry = 253402300799
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Parse reads a cookies.txt file, a browser extension's JSON export, or Playwright's storage state.
// Expired cookies are kept. An error names the line, and never holds a cookie's value.
func Parse(r io.Reader) (State, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(decoded, maxSize+1))
	if err != nil {
		return State{}, err
	}
	if len(data) > maxSize {
		return State{}, fmt.Errorf("the file is over %d MiB, too large for cookies", maxSize>>20)
	}
	text := lineEnds.Replace(string(data))
	switch start := strings.TrimSpace(text); {
	case start == "":
		return State{}, errors.New("the file is empty")
	case start[0] == '{' || start[0] == '[':
		return parseJSON(text)
	}
	return parseNetscape(text)
}

// normalize checks a cookie as read, and puts its fields in the form that Cookie documents.
func (c *Cookie) normalize(subdomains bool) error {
	if c.Name == "" && c.Value == "" {
		return errors.New("the cookie has no name")
	}
	if strings.ContainsFunc(c.Name+c.Value, func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }) {
		return errors.New("the cookie's name or value has a control character")
	}
	host := hostOf(c.Domain)
	if host == "" {
		return errors.New("the cookie's domain is missing, or is not a host name such as example.com")
	}
	c.Domain = host
	if _, err := netip.ParseAddr(strings.Trim(host, "[]")); subdomains && err != nil {
		c.Domain = "." + host
	}
	if !strings.HasPrefix(c.Path, "/") {
		c.Path = "/"
	}
	c.Expires = expirySeconds(c.Expires)
	return nil
}

// hostOf returns a cookie's domain as a URL has it, or "". Some tools add a scheme or a port, which cookies ignore.
func hostOf(domain string) string {
	domain = strings.TrimLeft(strings.TrimSpace(domain), ".")
	if ip, err := netip.ParseAddr(domain); err == nil && ip.Is6() {
		domain = "[" + domain + "]"
	}
	if !strings.Contains(domain, "://") {
		domain = "http://" + domain
	}
	u, err := weburl.Parse(domain)
	if err != nil || !weburl.IsHTTP(u.Href(true)) || strings.HasPrefix(u.Hostname(), ".") {
		return ""
	}
	return u.Hostname()
}

// expirySeconds reads an expiry in any of the units that exports use.
func expirySeconds(expires float64) float64 {
	const from1601To1970 = 11644473600
	switch {
	case expires <= 0 || math.IsNaN(expires):
		return -1
	case expires > from1601To1970*1e6: // Chromium's database counts microseconds since 1601.
		expires = expires/1e6 - from1601To1970
	case expires > 1e12: // Firefox's counts milliseconds.
		expires /= 1e3
	}
	return min(expires, lastExpiry)
}
