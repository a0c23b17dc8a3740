package duplicate

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/page/fingerprint"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/record"
)

func longName(v *visit.Visit) string { return "content " + v.TextHash }

// shortName leaves out the links' queries to the page itself, and ;parameters, which differ between copies of one page.
func shortName(v *visit.Visit, media []string) string {
	r := v.Record
	own, targets := weburl.Route(r.FinalURL), make([]string, 0, len(r.Links))
	for _, link := range r.Links {
		route, _, _ := strings.Cut(weburl.Route(link), ";")
		if route != own {
			targets = append(targets, route+withoutOwnParameters(link, r.FinalURL))
		}
	}
	return "content " + record.Hash(v.TextHash, r.Text, targets, media)
}

// withoutOwnParameters returns a link's query, less the parameters that its page was asked with, such as a session's id.
func withoutOwnParameters(link, page string) string {
	own := parametersOf(page)
	kept := parametersOf(link)
	maps.DeleteFunc(kept, func(name string, _ []string) bool { return own.Has(name) })
	return kept.Encode()
}

func parametersOf(address string) url.Values {
	values, _ := url.ParseQuery(strings.TrimPrefix(weburl.Split(address).Query, "?")) // those that can be read will do
	return values
}

// isSortable reports whether a page links to itself with another query, as a list with sort buttons does.
func isSortable(r *record.Record) bool {
	own := weburl.Route(r.FinalURL)
	return slices.ContainsFunc(r.Links, func(link string) bool { return strings.Contains(link, "?") && weburl.Route(link) == own })
}

// revision matches the hash of a commit or a build, in an address.
var revision = regexp.MustCompile(`\b[0-9a-f]{32,64}\b`)

// shortRevision is the fewest digits to which such a hash is cut for show.
const shortRevision = 7

// agelessName leaves out relative times, and where the page only repeats the revision in its address. It is "" if there are none.
func agelessName(v *visit.Visit, shown, timeless string) string {
	r := v.Record
	title, text := r.Title, timeless
	for _, hash := range revision.FindAllString(weburl.Split(r.FinalURL).Path, -1) {
		title, text = withoutRevision(title, hash), withoutRevision(text, hash)
	}
	if title == r.Title && text == shown {
		return ""
	}
	if title != r.Title || text != timeless {
		r.ReadWith = "" // a record that a 304 keeps could not be given this name again
	}
	return "ageless " + record.Hash(title, r.Values(), text)
}

// revisedName is the same for a file at each revision that has left it alone. It goes by the main content, since the controls
// around that name the revision.
func revisedName(v *visit.Visit) string {
	r := v.Record
	hash := revision.FindString(weburl.Split(r.FinalURL).Path)
	if hash == "" || v.Main.Selectors != "" || len(v.Main.Content) < shortText || !strings.Contains(r.Text, hash[:shortRevision]) {
		return ""
	}
	r.ReadWith = ""
	content := fingerprint.Of(fingerprint.Page{Title: withoutRevision(r.Title, hash), Content: v.Main.Content, Data: r.Values()})
	return "revised " + content.String()
}

func withoutRevision(text, hash string) string {
	parts := strings.Split(text, hash[:shortRevision])
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimLeft(parts[i], "0123456789abcdef")
	}
	return strings.Join(parts, "")
}

// listName is the same for the views of one list that show the same items, in any order. Outside the main content, the words
// are those of its filters, and only numbers count: one of them may be a price.
func listName(v *visit.Visit, text string) string {
	r := v.Record
	own, words := weburl.Route(r.FinalURL), wordsOf(text)
	if v.Main.Selectors == "" && len(v.Main.Content) >= shortText {
		words = slices.DeleteFunc(words, func(word string) bool { return !strings.ContainsFunc(word, unicode.IsDigit) })
		words = append(words, wordsOf(withoutQueriesTo(own, fingerprint.Timeless(v.Main.Content)))...)
	}
	slices.Sort(words)
	return "reordered " + record.Hash(own, r.Title, r.Values(), words)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

var linkTarget = regexp.MustCompile(`\]\([^)\s]*\)`)

// withoutQueriesTo cuts Markdown's links to a list's other views, which carry the present view's parameters along.
func withoutQueriesTo(route, markdown string) string {
	return linkTarget.ReplaceAllStringFunc(markdown, func(written string) string {
		if weburl.Route(written[len("]("):len(written)-len(")")]) == route {
			return " "
		}
		return written
	})
}
