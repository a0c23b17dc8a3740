package weburl

import (
	"net/netip"
	"strconv"
	"strings"
)

// resolvePlain resolves by joining strings, which is many times faster than the parser.
// It declines any reference that the parser might rewrite or refuse.
func (b Base) resolvePlain(ref string) (href string, ok bool) {
	if n, ok := plainOrigin(ref); ok {
		return ref, n < len(ref) && ref[n] == '/' && isPlainTail(ref[n:])
	}
	if b.root == "" || ref == "" || ref[0] == '#' || strings.HasPrefix(ref, "//") || !isPlainTail(ref) {
		return "", false
	}
	switch ref[0] {
	case '/':
		return b.root + ref, true
	case '?':
		return b.root + b.path + ref, true
	}
	if i := strings.IndexAny(ref, ":/?#"); i >= 0 && ref[i] == ':' {
		return "", false
	}
	return b.root + b.path[:strings.LastIndexByte(b.path, '/')+1] + ref, true
}

// plainOrigin returns the length of the http(s) origin that url starts with, if it is written as in an href.
func plainOrigin(url string) (n int, ok bool) {
	defaultPort := "443"
	rest, ok := strings.CutPrefix(url, "https://")
	if !ok {
		defaultPort = "80"
		if rest, ok = strings.CutPrefix(url, "http://"); !ok {
			return 0, false
		}
	}
	n = len(url)
	if i := strings.IndexAny(rest, "/?#"); i >= 0 {
		n, rest = n-len(rest)+i, rest[:i]
	}
	host, port, hasPort := strings.Cut(rest, ":")
	if hasPort {
		if _, err := strconv.ParseUint(port, 10, 16); err != nil || port[0] == '0' || port == defaultPort {
			return 0, false
		}
	}
	return n, isPlainHost(host)
}

func isPlainHost(host string) bool {
	for i := range len(host) {
		if c := host[i]; !isLower(c) && (c < '0' || c > '9') && c != '-' && c != '.' {
			return false
		}
	}
	if last := host[strings.LastIndexByte(host, '.')+1:]; last != "" && isLower(last[0]) {
		return !strings.Contains(host, "xn--")
	}
	_, err := netip.ParseAddr(host)
	return err == nil
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

// plainBytes are those that stay as they are in a path, a query and a fragment alike.
var plainBytes = func() (set [256]bool) {
	for c := '!'; c <= '~'; c++ {
		set[c] = !strings.ContainsRune("\"'<>\\^`{}", c)
	}
	return set
}()

// isPlainTail reports whether a path, with any query and fragment, has nothing to encode and no dot segment.
func isPlainTail(tail string) bool {
	inPath := true
	for i := range len(tail) {
		c := tail[i]
		switch {
		case !plainBytes[c]:
			return false
		case c == '?' || c == '#':
			inPath = false
		case inPath && (i == 0 || tail[i-1] == '/'):
			if c == '.' || strings.HasPrefix(tail[i:], "%2e") || strings.HasPrefix(tail[i:], "%2E") {
				return false
			}
		}
	}
	return true
}
