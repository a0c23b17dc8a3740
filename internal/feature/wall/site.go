package wall

import "slices"

const (
	// leastSettled is how many different pages must have worked, before one that stands out is worth a request.
	leastSettled = 5
	// mostFalseAlarms ends the requests for pages that only look like a notice. One that repeats still gets its own.
	mostFalseAlarms = 10
	mostLooks       = 100
	// shortestRepeat is in bytes. Less is a placeholder.
	shortestRepeat = 20
)

type goodPage struct {
	url string
	look
}

// A site is what one origin's pages have shown.
type site struct {
	// last is the latest good page, and beforeLast the latest that looked different.
	last, beforeLast goodPage
	// different counts the good pages that did not look like the one before.
	different int
	// menu has the links that the last menuPages pages have all had.
	menu      []string
	menuPages int
	// isWall has the looks that have been compared with a page that used to work.
	isWall      map[look]bool
	falseAlarms int
}

// longestMenu bounds the links that are compared.
const longestMenu = 8

func (s *site) add(page goodPage, links []string) {
	if page.look == (look{}) || page.look != s.last.look {
		s.beforeLast = s.last
		s.different++
	}
	s.last = page
	s.menu = slices.DeleteFunc(s.menu, func(link string) bool { return !slices.Contains(links, link) })
	s.menuPages++
	if len(s.menu) == 0 {
		s.menu, s.menuPages = slices.Clone(links[:min(len(links), longestMenu)]), min(1, len(links))
	}
}

// suspects reports whether a short page reads like a notice, lacks the menu that all others had, or repeats the last page.
func (s *site) suspects(seen look, isBare bool) bool {
	repeats := seen == s.last.look && len(seen.text) >= shortestRepeat && s.different >= leastSettled
	standsOut := isBare && s.menuPages >= leastSettled
	if s.falseAlarms >= mostFalseAlarms {
		return repeats && len(s.isWall) < mostLooks
	}
	return repeats || standsOut || seen.says(outageWords) || seen.says(sessionWords)
}

// witnessBesides returns a good page that looked different, or "".
func (s *site) witnessBesides(url string, seen look) string {
	for _, page := range []goodPage{s.last, s.beforeLast} {
		if page.url != url && page.look != seen {
			return page.url
		}
	}
	return ""
}

func (s *site) settle(seen look, isWall bool) {
	s.isWall[seen] = isWall
	if !isWall {
		s.falseAlarms++
	}
}
