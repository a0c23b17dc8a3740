// Package gather puts together what a page has shown in turn, as it was scrolled or its pages were turned.
package gather

import (
	"reflect"
	"strconv"
	"strings"
)

// Items are those of one list, each once, in the order in which they first came. The zero value has none.
type Items[T any] struct {
	values []T
	// places goes by an item's content. byLink has the place of the latest item with each link.
	places, byLink map[string]int
	// last is the latest view, and neighbours has each two links that follow each other in it.
	last       []T
	neighbours map[[2]string]bool
	// shared has the links that several items of one view have had, as an author's may be.
	shared map[string]bool
	// isComplete is set if the latest view has every item.
	isComplete bool
}

// Add takes the list as it is in one view, and reports whether any item is new. A later reading of an item replaces the earlier one.
// Each item has a key: a line that stands for its content, and on a second line its link, if it has one.
// Items with the key "" are placeholders, which count only in the last view.
func (l *Items[T]) Add(values []T, keys []string) (grew bool) {
	if l.places == nil {
		l.places, l.byLink, l.shared = map[string]int{}, map[string]int{}, map[string]bool{}
	}
	contents, links := l.split(keys)
	shown := map[int]bool{}
	for _, content := range contents {
		if place, isKnown := l.places[content]; isKnown {
			shown[place] = true
		}
	}
	for i, value := range values {
		if keys[i] == "" {
			continue
		}
		place, isKnown := l.places[contents[i]]
		if !isKnown {
			place, isKnown = l.byLink[links[i]]
			isKnown = isKnown && !shown[place] && (l.hasKeptANeighbour(links, i) || !l.shared[links[i]] && fillsIn(value, l.values[place]))
		}
		if !isKnown {
			place, l.values, grew = len(l.values), append(l.values, value), true
		}
		l.values[place], l.places[contents[i]], shown[place] = value, place, true
		if links[i] != "" {
			l.byLink[links[i]] = place
		}
	}
	l.last, l.isComplete, l.neighbours = values, len(shown) == len(l.values), map[[2]string]bool{}
	for i := 1; i < len(links); i++ {
		l.neighbours[[2]string{links[i-1], links[i]}] = true
	}
	return grew
}

// split numbers the contents that repeat, and notes the links that different items share.
func (l *Items[T]) split(keys []string) (contents, links []string) {
	repeats, owners := map[string]int{}, map[string]string{}
	for _, key := range keys {
		content, link, _ := strings.Cut(key, "\n")
		if owner, isTaken := owners[link]; isTaken && owner != content && link != "" {
			l.shared[link] = true
		}
		owners[link] = content
		repeats[content]++
		contents, links = append(contents, strconv.Itoa(repeats[content])+" "+content), append(links, link)
	}
	return contents, links
}

// hasKeptANeighbour knows an item whose text has changed where it stands, such as a time or a count.
// A link alone would not do: rows on different pages may link to the same customer.
func (l *Items[T]) hasKeptANeighbour(links []string, i int) bool {
	stands := func(a, b int) bool {
		return a >= 0 && b < len(links) && links[a] != "" && links[b] != "" && !l.shared[links[a]] && !l.shared[links[b]] &&
			l.neighbours[[2]string{links[a], links[b]}]
	}
	return stands(i-1, i) || stands(i, i+1)
}

// fillsIn reports whether a value has all that an earlier one had, whose other parts were still to come.
func fillsIn(value, earlier any) bool {
	parts, isObject := earlier.(map[string]any)
	now, _ := value.(map[string]any)
	if !isObject || len(now) < 2 {
		return isBlank(earlier)
	}
	for name, part := range parts {
		if !isBlank(part) && !reflect.DeepEqual(part, now[name]) {
			return false
		}
	}
	return true
}

// All returns the last view as it is, if that has lost nothing.
func (l *Items[T]) All() []T {
	if l.isComplete {
		return l.last
	}
	return l.values
}
