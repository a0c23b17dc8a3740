package filters

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/idna"
)

// Warning returns "" unless the pattern can match no URL. Then it says so, with a spelling that works if there is one.
func (p Pattern) Warning() string {
	if p.match == nil || canMatchURL(p.shape) {
		return ""
	}
	warning := fmt.Sprintf("pattern %#q can match no URL: ", p.source)
	encoded := asInURL(p.source)
	switch {
	case encoded != p.source:
		warning += "a resolved URL is percent-encoded, and its host is lower-case ASCII"
	case p.kind == fnmatch:
		warning += "it must match all of a URL such as https://example.com/path"
	case p.kind == crawleeGlob:
		warning += "it must match all of a URL such as https://example.com/path, and * stops at /"
	default:
		warning += "it is matched from the start of a URL such as https://example.com/path"
	}
	for _, source := range append([]string{encoded}, respellings(p.kind, encoded)...) {
		if fixed, err := Parse(source); err == nil && canMatchURL(fixed.shape) {
			return fmt.Sprintf("%s; write %#q", warning, source)
		}
	}
	return warning
}

// respellings guesses at what was meant, the smallest change first.
func respellings(k kind, source string) []string {
	switch k {
	case fnmatch:
		if !strings.Contains(source, "*") { // The ? starts a query.
			return []string{"*" + strings.ReplaceAll(source, "?", "[?]") + "*"}
		}
		return []string{"*" + source}
	case crawleeGlob:
		glob := strings.TrimPrefix(source, "glob:")
		if strings.Contains(glob, "://") {
			return []string{source + "/**"}
		}
		return []string{"glob:**/" + strings.TrimPrefix(strings.TrimPrefix(glob, "*/"), "/")}
	case anchoredRegexp, searchRegexp:
		return []string{
			strings.TrimSuffix(source, "$") + "/$",
			"re:" + strings.TrimPrefix(strings.TrimPrefix(source, "re:"), "^"),
		}
	}
	return nil
}

var (
	leadingOrigin = regexp.MustCompile(`^(glob:|re:)?\^?(?i:https?)\??://([^/\\]|\\\.)+`)
	neverInURL    = regexp.MustCompile(`[^!-~]+`)
)

// asInURL writes a pattern's host, spaces and non-ASCII letters as a resolved URL has them.
func asInURL(source string) string {
	source = leadingOrigin.ReplaceAllStringFunc(source, func(origin string) string {
		scheme, host, _ := strings.Cut(strings.ToLower(origin), "://")
		if ascii, err := idna.ToASCII(host); err == nil {
			host = ascii
		}
		return scheme + "://" + host
	})
	return neverInURL.ReplaceAllStringFunc(source, url.PathEscape)
}
