// Package logout recognises links that would end a login.
package logout

import (
	"regexp"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const words = `(?:(?:log|sign)[ _-]?(?:out|off)|abmelden|ausloggen|d[eé]connexion|cerrar[ _-]sesi[oó]n|uitloggen)`

var (
	// A whole segment or value, so that /blog-outline and /docs/how-to-log-out-users stay.
	inAddress = regexp.MustCompile(`(?i)[/?&=#!._](?:(?:user|account|session|do)[_-]?)?` + words + `(?:$|[/?&=#.;])`)
	asText    = regexp.MustCompile(`(?i)^\W*` + words + `\W*$`)
)

// Is reports whether a URL's path, query or route reads like logging out.
func Is(href string) bool {
	parts := weburl.Split(href)
	return inAddress.MatchString(parts.Path + parts.Query + parts.Fragment)
}

// IsText reports whether a link's text does.
func IsText(text string) bool { return asText.MatchString(text) }
