package action

import (
	"slices"
	"strings"
)

// opensEditor reports whether the address is an editor's. Merely opening one may lock its page or save a draft.
func (at address) opensEditor() bool {
	for _, p := range at.parameters {
		if name := wordsOf(p.name); len(name) > 0 && operations[name[len(name)-1]] && editVerbs[strings.ToLower(p.value)] {
			return true
		}
	}
	last := len(at.segments) - 1
	if last < 0 || at.isDocument() {
		return false
	}
	for i, segment := range at.segments {
		if editVerbs[segment] && (at.hasIDAt(i-1) || at.hasIDAt(i+1)) {
			return true
		}
	}
	words := wordsOf(at.segments[last])
	return at.isProgram && (len(words) == 2 && belongings[words[0]] && words[1] == "new" || len(words) > 0 && editors[words[len(words)-1]])
}

// entersBackOffice reports whether a link leads from a site into the programs that run it, whose screens save settings and
// drafts as they are shown. A path alone may be a manual's chapter, so it takes a program, or a name that the label lacks.
func (e element) entersBackOffice(at address, source string) bool {
	folder := slices.IndexFunc(at.segments, func(segment string) bool {
		words := wordsOf(segment)
		return len(words) > 0 && len(words) <= 2 && backOffices[words[len(words)-1]]
	})
	// A redirect has no label, and may be where the start page leads.
	if folder < 0 || source == "" || len(e.labels) == 0 || at.isDocument() || slices.Contains(parseAddress(source).segments, at.segments[folder]) {
		return false
	}
	if folder < len(at.segments)-1 {
		return at.isProgram
	}
	name := wordsOf(at.segments[folder])
	isTitle := func(label []string) bool { return slices.Contains(label, name[0]) }
	return len(name) > 1 && !slices.ContainsFunc(e.labels, isTitle)
}
