package trap

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// An address is a URL, taken apart for what it has in common with others.
type address struct {
	url, origin string
	// segments are the path's, and a hash route's. Dates and page numbers are *.
	segments   []string
	parameters []parameter
	// stem is what the views of one page share: the origin and the segments.
	stem string
	// hasDate, hasPageNumber and hasNamespace are of the path or the parameters, as in /2031/05, /page/2 and /Special:Log.
	hasDate, hasPageNumber, hasNamespace bool
}

type parameter struct{ name, value string }

var (
	date = regexp.MustCompile(`^(19|2[01])\d\d([-/.]W?\d\d?([-/.]\d\d?)?(T.*)?|[01]\d([0-3]\d)?)$|` +
		`^\d\d?[-/.](\d\d?[-/.])?(19|2[01])\d\d$`)
	year      = regexp.MustCompile(`^(19|2[01])\d\d$`)
	dateName  = regexp.MustCompile(`(?i)(year|month|week|day|date)($|[^s])`)
	pageName  = regexp.MustCompile(`(?i)^(p|pg|pa?ged?|page_?(no|num|number|token)|offset|start|skip|cursor|after|before|continue)$`)
	namespace = regexp.MustCompile(`^\pL[\pL_ ]{0,24}:[^/_ ]`)
	program   = regexp.MustCompile(`\.(php|aspx?|jsp|cgi|cfm|pl|do)$`)
)

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func parse(url string) *address {
	parts := weburl.Split(url)
	a := &address{url: url, origin: weburl.Origin(url)}
	path, query := parts.Path, strings.TrimPrefix(parts.Query, "?")
	if strings.HasPrefix(parts.Fragment, "#/") || strings.HasPrefix(parts.Fragment, "#!") {
		route, routeQuery, _ := strings.Cut(parts.Fragment, "?")
		path, query = path+route, query+"&"+routeQuery
	}
	for segment := range strings.SplitSeq(strings.TrimPrefix(path, "/"), "/") {
		segment, parameters, found := strings.Cut(segment, ";")
		if found {
			query += "&" + parameters
		}
		a.addSegment(segment)
	}
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' || r == ';' }) {
		name, value, _ := strings.Cut(pair, "=")
		p := parameter{name, weburl.Unescape(strings.ReplaceAll(value, "+", " "))}
		a.parameters = append(a.parameters, p)
		a.hasDate = a.hasDate || p.isDate()
		a.hasPageNumber = a.hasPageNumber || p.isPageNumber()
		a.hasNamespace = a.hasNamespace || namespace.MatchString(p.value)
	}
	a.stem = a.origin + "/" + strings.Join(a.segments, "/")
	return a
}

func (a *address) addSegment(segment string) {
	var previous string
	if len(a.segments) > 0 {
		previous = a.segments[len(a.segments)-1]
	}
	switch isShort := isNumber(segment) && len(segment) <= 2; {
	case segment == "" || segment[0] > '9':
		a.hasNamespace = a.hasNamespace || strings.Contains(segment, ":") && namespace.MatchString(segment)
	case isShort && (year.MatchString(previous) || previous == "*" && a.hasDate):
		a.segments[len(a.segments)-1], segment, a.hasDate = "*", "*", true
	case previous == "page" && isNumber(segment):
		a.parameters, segment, a.hasPageNumber = append(a.parameters, parameter{"page", segment}), "*", true
	// In a path, a bare number is an id, whatever date it could be.
	case !isNumber(segment) && date.MatchString(segment):
		segment, a.hasDate = "*", true
	}
	a.segments = append(a.segments, segment)
}

func (p parameter) isDate() bool {
	if isNumber(p.value) {
		return dateName.MatchString(p.name) || len(p.name) == 1 && (year.MatchString(p.value) && p.name == "y" || p.name == "m")
	}
	return date.MatchString(p.value)
}

func (p parameter) isPageNumber() bool { return p.value != "" && pageName.MatchString(p.name) }

func (p parameter) isAddress() bool { return strings.HasPrefix(p.value, "/") || weburl.IsHTTP(p.value) }

// shortestToken is the length of a session's id, or less.
const shortestToken = 16

func (p parameter) isToken() bool {
	return len(p.value) >= shortestToken && strings.ContainsAny(p.value, "0123456789") && !strings.ContainsAny(p.value, " /")
}

// isPlain reports whether the address is a path and no more. Such a page is never a trap, unless it nests.
func (a *address) isPlain() bool { return len(a.parameters) == 0 && !a.hasDate && !a.hasNamespace }

func (a *address) hasOnlyTokens() bool {
	return len(a.parameters) > 0 && !slices.ContainsFunc(a.parameters, func(p parameter) bool { return !p.isToken() })
}

// repeatsSegment reports whether the path has a name twice, as those do that relative links have piled up.
func (a *address) repeatsSegment() bool {
	for i, segment := range a.segments {
		if len(segment) > 1 && !isNumber(segment) && slices.Contains(a.segments[:i], segment) {
			return true
		}
	}
	return false
}

// folder is the path with * for each part that names one page or one id.
func (a *address) folder() string {
	shown := make([]string, len(a.segments))
	for i, segment := range a.segments {
		switch isLast := i == len(a.segments)-1; {
		case isLast && namespace.MatchString(segment):
			segment = segment[:strings.Index(segment, ":")] + ":*"
		case isLast && !program.MatchString(segment), isNumber(segment), (parameter{value: segment}).isToken():
			segment = "*"
		}
		shown[i] = segment
	}
	return a.origin + "/" + strings.Join(shown, "/")
}

// family names the addresses whose evidence counts together: the views of the pages of one folder, or the dates of one calendar.
func (a *address) family() string {
	switch {
	case a.isPlain():
		return a.nests()
	case a.hasDate:
		return a.stem + a.query(parameter.isDate)
	case strings.Contains(a.url, "?"):
		return a.folder() + "?*"
	}
	return a.folder()
}

// nests is the family of the paths that relative links have piled up.
func (a *address) nests() string { return a.origin + "/*/*/*" }

// kind names the addresses of a family that have the same parameters.
func (a *address) kind() string {
	query := a.query(func(parameter) bool { return true })
	// A return address goes with pages that have nothing else in common.
	if slices.ContainsFunc(a.parameters, parameter.isAddress) {
		return a.stem + query
	}
	return a.folder() + query
}

// query writes the wanted parameters as a glob.
func (a *address) query(wanted func(parameter) bool) (glob string) {
	for _, p := range a.parameters {
		if wanted(p) && strings.Contains(a.url, p.name+"=") {
			glob += "*" + p.name + "="
		}
	}
	if glob == "" {
		return ""
	}
	return glob + "*"
}

func (a *address) valueOf(name string) string {
	for _, p := range a.parameters {
		if p.name == name {
			return p.value
		}
	}
	return ""
}

// turnsPageOf reports whether the address is another page of the same list as from, with the same sort and filters.
func (a *address) turnsPageOf(from *address) bool {
	listOf := func(at *address) string { return strings.TrimSuffix(strings.Split(at.stem, "/page/*")[0], "/") }
	if !a.hasPageNumber || listOf(a) != listOf(from) {
		return false
	}
	turns := func(p parameter) bool {
		return p.isPageNumber() && p.value != "0" && p.value != "1" && p.value != from.valueOf(p.name)
	}
	differs := func(p parameter) bool { return !p.isPageNumber() && p.value != a.valueOf(p.name) }
	return slices.ContainsFunc(a.parameters, turns) && !slices.ContainsFunc(from.parameters, differs)
}

// descendsFrom reports whether the address is from's, with a parameter that goes a level deeper, as ?dir=a/b does from ?dir=a.
func (a *address) descendsFrom(from *address) bool {
	return a.stem == from.stem && len(a.parameters) == len(from.parameters) && slices.ContainsFunc(from.parameters, func(p parameter) bool {
		below, found := strings.CutPrefix(a.valueOf(p.name), p.value)
		return found && p.value != "" && len(below) > 1 && (below[0] == '/' || below[0] == ':')
	})
}

// isAbout reports whether the address names the page at source, as those of its history, its editor and its sign-in link do.
func (a *address) isAbout(source *address) bool {
	if a.isPlain() || a.hasPageNumber || a.hasDate {
		return false
	}
	if a.stem == source.stem && len(source.parameters) == 0 {
		return true
	}
	names := []string{source.name()}
	for _, p := range source.parameters {
		names = append(names, normal(p.value))
	}
	isNamed := func(text string) bool {
		_, bare, _ := strings.Cut(text, ":")
		return len(text) > 2 && slices.Contains(names, text) || len(bare) > 2 && slices.Contains(names, bare)
	}
	return a.stem != source.stem && isNamed(a.name()) || slices.ContainsFunc(a.parameters, func(p parameter) bool {
		path, _, _ := strings.Cut(p.value, "?")
		return isNamed(normal(p.value)) || p.isAddress() && strings.HasSuffix(source.stem, path)
	})
}

func (a *address) name() string { return normal(weburl.Unescape(a.segments[len(a.segments)-1])) }

func normal(name string) string { return strings.ReplaceAll(name, "_", " ") }

// document is the address less its fragment.
func (a *address) document() string {
	document, _, _ := strings.Cut(a.url, "#")
	return document
}

func (a *address) isRoute() bool { return strings.Contains(a.url, "#") }

// isRouteOf reports whether the address is a hash route of the same document as page.
func (a *address) isRouteOf(page *address) bool {
	return a.isRoute() && a.document() == page.document()
}
