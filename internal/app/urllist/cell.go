package urllist

import (
	"regexp"
	"strings"
)

// A kind is what a cell looks like. The greater it is, the surer that the cell is a target.
type kind int

const (
	other kind = iota
	htmlFile
	bareHost
	absoluteURL
)

var (
	urlShape  = regexp.MustCompile(`(?i)^https?://`)
	fileShape = regexp.MustCompile(`(?i)\.x?html?$`)
	hostShape = regexp.MustCompile(`^(localhost|(\d{1,3}\.){3}\d{1,3}|([\pL\d-]+\.)+\pL[\pL\d-]+)(:\d+)?([/?#]\S*)?$`)

	// A heading is a few words of which the last is one of these, such as "Page URL".
	heading = regexp.MustCompile(
		`(?i)^([\pL ]+[ _-])?(url|uri|link|href|loc|address|website|site|page|target|domain|host|hostname|path|file)(e?s)?:?$`)
	urlHeading = regexp.MustCompile(`(?i)^(urls?|address)$`)
)

func kindOf(cell string) kind {
	firstSegment, _, _ := strings.Cut(cell, "/")
	switch {
	case urlShape.MatchString(cell):
		return absoluteURL
	case hostShape.MatchString(cell) && !fileShape.MatchString(firstSegment):
		return bareHost
	case fileShape.MatchString(cell):
		return htmlFile
	}
	return other
}

// namesTargets reports whether a cell is the heading of a column of targets.
func namesTargets(cell string) bool { return heading.MatchString(cell) }
