package linkcheck

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A template is a text of the page for unknown routes, with a gap wherever that repeats its own address.
type template struct{ pattern *regexp.Regexp }

// newTemplate takes the text that was drawn for url, whose last part is token.
func newTemplate(text, url, token string) template {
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
	return template{pattern}
}

// matches reports whether text is the template's, with nothing in its gaps but parts of one of the urls.
func (t template) matches(text string, urls ...string) bool {
	if t.pattern == nil {
		return false
	}
	gaps := t.pattern.FindStringSubmatch(content.Digitless(text))
	address := strings.Join(urls, " ")
	address = strings.ToLower(content.Digitless(address + " " + weburl.Unescape(address)))
	return gaps != nil && !slices.ContainsFunc(gaps[1:], func(gap string) bool { return !strings.Contains(address, strings.ToLower(gap)) })
}

// A likeness knows the pages that are the one for unknown routes.
type likeness struct {
	model                 *page
	title, mainText, text template
	// textVaries is set if what surrounds the main text differs between two unknown routes.
	textVaries bool
}

func newLikeness(model *page, token string) *likeness {
	of := func(text string) template { return newTemplate(text, model.URL, token) }
	return &likeness{model: model, title: of(model.Title), mainText: of(model.MainText), text: of(model.Text)}
}

// suggests is the quick test, for a page that may have been read by a shortcut.
func (l *likeness) suggests(p *page) bool {
	return p.isWhole() && l.mainText.matches(p.MainText, p.URL, p.FinalURL)
}

// confirms is the whole test, for a page that was loaded in full.
func (l *likeness) confirms(p *page) bool {
	return l.suggests(p) && l.title.matches(p.Title, p.URL, p.FinalURL) && (l.textVaries || l.text.matches(p.Text, p.URL, p.FinalURL)) &&
		slices.Equal(l.model.Outline, p.Outline) && len(l.model.Images) == len(p.Images) && len(l.model.Links) == len(p.Links)
}
