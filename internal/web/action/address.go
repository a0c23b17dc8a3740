package action

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// An address is a URL's path and parameters, with those of its hash route.
type address struct {
	segments   []string
	parameters []parameter
	// isFile is set if the path ends in the name of a file that is no program, and isProgram if it is one.
	isFile, isProgram bool
}

type parameter struct{ name, value string }

func parseAddress(url string) (at address) {
	parts := weburl.Split(url)
	route, query := parts.Path, strings.TrimPrefix(parts.Query, "?")
	if strings.HasPrefix(parts.Fragment, "#/") || strings.HasPrefix(parts.Fragment, "#!") {
		hashRoute, hashQuery, _ := strings.Cut(parts.Fragment[2:], "?")
		route, query = route+"/"+hashRoute, query+"&"+hashQuery
	}
	for segment := range strings.SplitSeq(route, "/") {
		segment, parameters, _ := strings.Cut(segment, ";")
		if segment != "" {
			at.segments = append(at.segments, weburl.Unescape(segment))
		}
		if parameters != "" {
			query += "&" + parameters
		}
	}
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' || r == ';' }) {
		name, value, _ := strings.Cut(pair, "=")
		at.parameters = append(at.parameters, parameter{weburl.Unescape(name), weburl.Unescape(value)})
	}
	if last := len(at.segments) - 1; last >= 0 {
		extension := path.Ext(at.segments[last])
		if name := strings.ToLower(strings.TrimPrefix(extension, ".")); fileExtension.MatchString(name) && !verbs[name] {
			at.segments[last], at.isFile, at.isProgram = strings.TrimSuffix(at.segments[last], extension), !programs[name], programs[name]
		}
	}
	return at
}

var (
	fileExtension = regexp.MustCompile(`^[a-z][a-z0-9]{0,5}$`)
	identifier    = regexp.MustCompile(`^(\d+|[0-9a-fA-F-]{16,})$`)
)

func (at address) hasIDAt(i int) bool {
	return i >= 0 && i < len(at.segments) && identifier.MatchString(at.segments[i])
}

// hasObject reports whether the address says which thing it is about.
func (at address) hasObject() bool {
	last := len(at.segments) - 1
	isOwn := func(p parameter) bool { return p.name != "page" }
	return slices.ContainsFunc(at.parameters, isOwn) || at.hasIDAt(last) || at.hasIDAt(last-1)
}

// lists reports whether the address is that of a list of all that is in a state, such as ?status=trash.
func (at address) lists(state string) bool {
	hasID := func(p parameter) bool { return identifier.MatchString(p.value) }
	return !slices.ContainsFunc(at.segments, identifier.MatchString) && !slices.ContainsFunc(at.parameters, hasID) &&
		slices.ContainsFunc(at.parameters, func(p parameter) bool { return strings.EqualFold(p.value, state) })
}

// isManual reports whether the page is in a part of the site that is only read.
func (at address) isManual() bool {
	inManual := slices.ContainsFunc(at.segments[:max(0, len(at.segments)-1)], func(s string) bool { return manuals[strings.ToLower(s)] })
	return inManual && (at.isFile || !at.hasObject())
}

// isDocument reports whether the address is that of something to read, whatever its name.
func (at address) isDocument() bool {
	if at.isManual() {
		return true
	}
	last := len(at.segments) - 1
	isNamed := at.isFile || last > 0 && (indexes[strings.ToLower(at.segments[last-1])] || strings.HasPrefix(at.segments[last-1], "index."))
	return isNamed && !at.hasObject()
}

// isPermalink reports whether a link with these words is more likely a title: it leads to one of a collection, or repeats them.
func (at address) isPermalink(words []string) bool {
	last := len(at.segments) - 1
	if last < 0 {
		return false
	}
	own := wordsOf(at.segments[last])
	if len(at.parameters) > 0 {
		repeats := func(p parameter) bool { return slices.Equal(wordsOf(p.value), words) }
		return len(own) > 0 && viewer.MatchString(own[0]) || slices.ContainsFunc(at.parameters, repeats)
	}
	if last > 0 && strings.ContainsAny(at.segments[last], "0123456789") {
		if collection := strings.ToLower(at.segments[last-1]); strings.HasSuffix(collection, "s") || viewer.MatchString(collection) {
			return true
		}
	}
	return len(own) > 1 && strings.Contains(strings.Join(own, " "), strings.Join(words, " "))
}

// appliesTo reports whether the path has a mild verb and its object, as /users/ann/block and /follow/ann do.
func (at address) appliesTo(verb string) bool {
	last := len(at.segments) - 1
	return last > 1 && strings.EqualFold(at.segments[last], verb) ||
		last > 0 && socialVerbs[verb] && strings.EqualFold(at.segments[last-1], verb)
}

// slugOrder returns the words of a segment such as delete-task before an id. They may as well be a title.
func (at address) slugOrder() []string {
	for i, segment := range at.segments {
		if !at.hasIDAt(i + 1) {
			continue
		}
		words := wordsOf(segment)
		if len(words) == 2 && slices.ContainsFunc(words, slugVerbs.has) {
			return words
		}
	}
	return nil
}

func (at address) switchesSetting() bool {
	if len(at.segments) == 0 || at.isDocument() {
		return false
	}
	words := wordsOf(strings.Join(at.segments, "/"))
	return len(words) <= 2*longestName && !slices.ContainsFunc(words, prose.has) && switcher.MatchString(strings.Join(words, " "))
}

func (at address) ordersAnything() bool {
	return at.pathOrders() || at.queryOrders(mildVerbs) || at.signsOut() || at.switchesSetting()
}

// longestName is the most words in the name of an operation, such as do_delete_user.
const longestName = 3

func (at address) pathOrders() bool {
	if at.isDocument() {
		return false
	}
	last := len(at.segments) - 1
	for i, segment := range at.segments {
		words := wordsOf(segment)
		if len(words) > 1 && words[0] == "mark" && strings.HasSuffix(words[len(words)-1], "read") {
			return true
		}
		if len(words) == 0 || len(words) > longestName || slices.ContainsFunc(words, prose.has) {
			continue
		}
		first, end := words[0], words[len(words)-1]
		// Words with hyphens between them are as likely an article's title.
		isOperation := len(words) == 1 || !strings.Contains(segment, "-") || belongings[end] || belongings[first]
		hasObject := at.hasIDAt(i-1) || at.hasIDAt(i+1) || i == last && len(at.parameters) > 0
		switch {
		case !isOperation:
		case verbs[first] && (hasObject || len(words) == 1 && i >= last-1 || belongings[end]):
			return true
		case verbs[end] && (hasObject || belongings[first]):
			return true
		case mildVerbs[first] && i == last && (at.hasIDAt(i-1) || end == "cache" || end == "cron"):
			return true
		case mildVerbs[first] && !nounVerbs[first] && i == last-1 && at.hasIDAt(last):
			return true
		}
	}
	return false
}

// queryOrders reports whether a parameter names one of the verbs as the thing to do.
func (at address) queryOrders(known set) bool {
	for _, p := range at.parameters {
		name, value := wordsOf(p.name), wordsOf(p.value)
		switch {
		case len(name) == 0, prose[name[len(name)-1]] && len(name) > 1:
		// A list's mode or a calendar's event, unless another parameter says what it is done to.
		case len(at.parameters) == 1 && len(value) > 0 && nounVerbs[value[len(value)-1]] && (p.name == "mode" || p.name == "event"):
		case verbs[name[0]] && len(name) <= 2 && (identifier.MatchString(p.value) && p.value != "0" || len(name) == 1 && p.value != "0"):
			return true
		case operations[name[len(name)-1]] && len(value) <= longestName && slices.ContainsFunc(value, known.startsWord):
			return true
		case routers[p.name] && len(at.parameters) > 1 && len(value) > 0 && len(value) <= longestName && verbs[value[len(value)-1]]:
			return true
		}
	}
	return false
}

func (at address) signsOut() bool {
	names := slices.Clone(at.segments)
	for _, p := range at.parameters {
		// Drupal has its route in q.
		if names = append(names, p.name); !searches[p.name] || strings.Contains(p.value, "/") {
			names = append(names, p.value)
		}
	}
	return !at.isManual() && slices.ContainsFunc(names, func(name string) bool {
		words := wordsOf(name)
		return len(words) <= longestName && slices.Contains(words, signOut) && !slices.ContainsFunc(words, prose.has)
	})
}

// changesCart reports whether the address puts a thing in a list that a shop keeps for guests too, or takes one out.
func (at address) changesCart() bool {
	var names []string
	for _, p := range at.parameters {
		if names = append(names, p.name); !searches[p.name] {
			names = append(names, p.value)
		}
	}
	if at.hasObject() && !at.isManual() {
		names = append(names, strings.Join(at.segments, "/"))
	} else if last := len(at.segments) - 1; last > 0 && !at.isManual() && len(wordsOf(at.segments[last-1])) <= longestName {
		names = append(names, at.segments[last-1])
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return len(name) >= len("addbag") && cartChange.MatchString(strings.Join(wordsOf(name), " "))
	})
}

// shortestToken tells a secret from a word, as in ?token=gold.
const shortestToken = 8

// hasToken reports whether the address carries an anti-forgery token, which only a request that acts has need of.
func (at address) hasToken() bool {
	// The nonce of an OpenID request belongs to signing in.
	if slices.ContainsFunc(at.parameters, func(p parameter) bool { return p.name == "client_id" }) {
		return false
	}
	return slices.ContainsFunc(at.parameters, func(p parameter) bool {
		// A file's token grants access to it, and its hash names it.
		if p.name == "hash" && (at.isFile || len(at.parameters) == 1) {
			return false
		}
		return isAntiForgery(p) || !at.isFile && isPlainToken(p)
	})
}

func isAntiForgery(p parameter) bool {
	return p.value != "" && antiForgery.MatchString(p.name) || namelessToken.MatchString(p.name+"="+p.value)
}

func isPlainToken(p parameter) bool {
	return len(p.value) >= shortestToken && strings.HasSuffix(strings.ToLower(p.name), "token") && !otherToken.MatchString(p.name)
}

var queryPair = regexp.MustCompile(`[^?&;=#]+=[^&;#]*`)

// WithoutTokens returns the URL with *** for each of its tokens, so that it can be shown.
func WithoutTokens(url string) string {
	return queryPair.ReplaceAllStringFunc(url, func(pair string) string {
		name, value, _ := strings.Cut(pair, "=")
		if p := (parameter{name, weburl.Unescape(value)}); isAntiForgery(p) || isPlainToken(p) {
			return name + "=***"
		}
		return pair
	})
}
