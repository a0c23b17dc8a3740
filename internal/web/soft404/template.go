// Package soft404 recognises the page that a site shows, with status 200, for a route that it lacks.
package soft404

import (
	"crypto/rand"
	"regexp"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// NewToken returns a name that no site has. It is all letters, since digits do not count in a comparison.
func NewToken() string {
	return "yoinknosuchpage" + strings.Map(func(r rune) rune { return 'a' + r%26 }, rand.Text()[:10])
}

// A Template is a text of the page for unknown routes, with a gap wherever that repeats its own address.
type Template struct{ pattern *regexp.Regexp }

// NewTemplate takes the text that was drawn for url, whose last part is token.
func NewTemplate(text, url, token string) Template {
	parts := strings.Split(regexp.MustCompile("(?i)"+token).ReplaceAllLiteralString(content.Digitless(text), token), token)
	before, _, _ := strings.Cut(content.Digitless(url), token)
	for i, part := range parts {
		// The gap takes in as much of the address as stands before the token.
		for start := 0; i < len(parts)-1 && start < len(before); start++ {
			if rest, found := strings.CutSuffix(part, before[start:]); found && (start == 0 || strings.ContainsRune("/#", rune(before[start]))) {
				part = rest
				break
			}
		}
		parts[i] = regexp.QuoteMeta(strings.ToValidUTF8(part, ""))
	}
	pattern, _ := regexp.Compile("^" + strings.Join(parts, "(.*?)") + "$") // a text too long for a pattern matches nothing
	return Template{pattern}
}

// Matches reports whether text is the template's, with nothing in its gaps but parts of one of the urls.
func (t Template) Matches(text string, urls ...string) bool {
	if t.pattern == nil {
		return false
	}
	gaps := t.pattern.FindStringSubmatch(content.Digitless(text))
	address := strings.Join(urls, " ")
	address = strings.ToLower(content.Digitless(address + " " + weburl.Unescape(address)))
	return gaps != nil && !slices.ContainsFunc(gaps[1:], func(gap string) bool { return !strings.Contains(address, strings.ToLower(gap)) })
}
