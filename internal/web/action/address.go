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
	// isFile is set if the path ends in the name of a file that is no program.
	isFile bool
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
			at.segments[last], at.isFile = strings.TrimSuffix(at.segments[last], extension), !programs[name]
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
	return len(at.parameters) > 0 || at.hasIDAt(last) || at.hasIDAt(last-1)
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

// endsIn reports whether the path is a thing's, with the word after it.
func (at address) endsIn(word string) bool {
	return len(at.segments) > 2 && strings.EqualFold(at.segments[len(at.segments)-1], word)
}

func (at address) ordersAnything() bool {
	return at.pathOrders() || at.queryOrders(mildVerbs) || at.signsOut()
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
		case mildVerbs[first] && i == last && at.hasIDAt(i-1):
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
		case len(name) == 0:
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
		if names = append(names, p.name); !searches[p.name] {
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
		// A file's token grants access to it.
		return isAntiForgery(p) || !at.isFile && isPlainToken(p) || p.value == "1" && len(p.name) == 32 && identifier.MatchString(p.name)
	})
}

func isAntiForgery(p parameter) bool { return p.value != "" && antiForgery.MatchString(p.name) }

func isPlainToken(p parameter) bool {
	return len(p.value) >= shortestToken && strings.HasSuffix(strings.ToLower(p.name), "token") && !otherToken.MatchString(p.name)
}

var queryPair = regexp.MustCompile(`[^?&;=#]+=[^&;#]*`)

// WithoutTokens returns the URL with *** for each of its tokens, so that it can be shown.
func WithoutTokens(url string) string {
	return queryPair.ReplaceAllStringFunc(url, func(pair string) string {
		name, value, _ := strings.Cut(pair, "=")
		if p := (parameter{name, value}); isAntiForgery(p) || isPlainToken(p) {
			return name + "=***"
		}
		return pair
	})
}
