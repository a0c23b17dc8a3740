// Package action tells the links that change something from those that only show a page.
package action

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A Link is an address, and what its element says of it. Only URL is needed.
type Link struct {
	URL, Text, Rel string
	// Source is the address of the page that has the link.
	Source string
	// Cues is selectors.Match's.
	Cues string
}

// Acts reports whether asking for the link may change something. A guest can change little, so it takes more evidence there.
func Acts(link Link, signedIn bool) bool {
	if !signedIn && link.Cues == "" && !mayOrderAsGuest(link.URL) {
		return false
	}
	at, element := parseAddress(link.URL), parseElement(link)
	guarded := element.asksFirst || at.hasToken() && !element.turnsPage()
	if at.changesCart() || at.queryOrders(verbs) {
		return true
	}
	if !signedIn {
		return guarded && (at.pathOrders() || element.orders(at))
	}
	isUnwelcome := element.hasRel("nofollow") && len(at.parameters) > 0
	return guarded || isUnwelcome || at.ordersAnything() || element.orders(at) || element.signsOut(at) ||
		at.opensEditor() || element.entersBackOffice(at, link.Source)
}

// Named reports whether an address itself names an action, for a visitor who may be signed in.
func Named(url string) bool {
	at := parseAddress(url)
	return at.changesCart() || at.queryOrders(verbs) || at.ordersAnything()
}

// mayOrderAsGuest spares most links of most crawls the parsing.
func mayOrderAsGuest(url string) bool {
	if strings.ContainsAny(url, "?;") {
		return true
	}
	url = strings.ToLower(url)
	return strings.Contains(url, "add") || strings.Contains(url, "remove")
}

// An element is what a link's text and attributes say.
type element struct {
	// labels has the words of the text, and of each title, aria-label and alt.
	labels [][]string
	// icons has the words of the classes of a link with no text.
	icons     []string
	text, rel string
	// asksFirst is set if a script is meant to confirm the click, or to send it by another method than GET.
	asksFirst bool
}

func parseElement(link Link) element {
	e := element{text: strings.TrimSpace(link.Text), rel: strings.ToLower(link.Rel)}
	e.addLabel(link.Text)
	for line := range strings.Lines(link.Cues) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		lower := strings.ToLower(value)
		switch {
		case name == "title" || name == "aria-label" || name == "alt":
			e.addLabel(value)
		case name == "class":
			e.icons = append(e.icons, wordsOf(value)...)
			e.asksFirst = e.asksFirst || slices.Contains(e.icons, "confirm")
		case name == "onclick":
			e.asksFirst = e.asksFirst || confirmCall.MatchString(value)
		case strings.HasSuffix(name, "method"):
			e.asksFirst = e.asksFirst || changingMethods[lower]
		case strings.Contains(name, "confirm"):
			e.asksFirst = e.asksFirst || lower != "false"
		default:
			_, method, _ := strings.Cut(name, "hx-")
			e.asksFirst = e.asksFirst || changingMethods[method]
		}
	}
	return e
}

// longestLabel is in bytes. A longer text is a card's, which may mention deleting without doing it.
const longestLabel = 120

// addLabel leaves out code, such as remove().
func (e *element) addLabel(label string) {
	if len(label) > longestLabel || strings.Contains(label, "()") {
		return
	}
	if words := wordsOf(label); len(words) > 0 {
		e.labels = append(e.labels, words)
	}
}

func (e element) hasRel(rel string) bool { return slices.Contains(wordsOf(e.rel), rel) }

// turnsPage reports whether a token in the link is more likely a place in a list.
func (e element) turnsPage() bool {
	return e.hasRel("next") || e.hasRel("prev") || slices.ContainsFunc(e.labels, func(words []string) bool { return pageTurners[words[0]] })
}

func (e element) signsOut(at address) bool {
	if at.isManual() {
		return false
	}
	return slices.ContainsFunc(e.icons, func(word string) bool { return word == signOut }) ||
		slices.ContainsFunc(e.labels, func(words []string) bool {
			return words[0] == signOut && (len(words) == 1 || !at.isPermalink(words))
		})
}

// orders reports whether a label or an icon is a command, and not the title of a page.
func (e element) orders(at address) bool {
	if at.isDocument() {
		return false
	}
	if strings.Contains(e.text, "🗑") || crosses[e.text] && at.hasObject() || slices.ContainsFunc(e.icons, verbs.has) {
		return true
	}
	if slices.ContainsFunc(e.labels, func(words []string) bool { return isCommand(words, at) }) {
		return true
	}
	slug := at.slugOrder()
	isTitle := func(words []string) bool { return slices.Contains(words, slug[0]) && slices.Contains(words, slug[1]) }
	return slug != nil && len(e.labels)+len(e.icons) > 0 && !slices.ContainsFunc(e.labels, isTitle)
}

// longestUnspaced is longestCommand in characters, for the scripts that have no spaces.
const longestUnspaced = 6

func isUnspacedCommand(label string) bool {
	if length := utf8.RuneCountInString(label); length == len(label) || length > longestUnspaced {
		return false
	}
	return slices.ContainsFunc(strings.Fields(unspacedVerbs), func(verb string) bool {
		return strings.HasPrefix(label, verb) || strings.HasSuffix(label, verb)
	})
}

// longestCommand is in words, as in "Remove from my list".
const longestCommand = 4

func isCommand(words []string, at address) bool {
	verb, last := words[0], words[len(words)-1]
	switch {
	case verb == "trash" && at.lists(verb):
		return false
	case len(words) == 1 && verbs[verb]:
		return true
	case len(words) == 1:
		return mildVerbs[verb] && at.appliesTo(verb) || isUnspacedCommand(verb) && !at.isPermalink(words)
	case abbreviations[verb], at.isPermalink(words):
		return false
	case verbs[verb] && pointers[words[1]]:
		return true
	case len(words) > longestCommand:
		return false
	case verbs[verb]:
		return !slices.ContainsFunc(words, prose.has)
	}
	// "Mark as read", "Move to trash", "Permanently delete", and languages that put the verb last.
	endsInVerb := len(words) == 2 && verb == "permanently" && verbs[last] || verbsThatEnd[last]
	return endsInVerb || mildVerbs[verb] && (pointers[words[1]] || verbs[last] || belongings[last])
}
