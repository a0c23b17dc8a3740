// Package gather puts together what a page has shown in turn, as it was scrolled or its pages were turned.
package gather

import "strconv"

// Items are those of one list, each once, in the order in which they first came. The zero value has none.
type Items[T any] struct {
	values []T
	places map[string]int
	// last is the latest view.
	last []T
	// isComplete is set if it has every item.
	isComplete bool
}

// Add takes the list as it is in one view, with a key for each item, and reports whether any is new.
// A later reading of an item replaces the earlier one. Items with the key "" are placeholders, which count only in the last view.
func (l *Items[T]) Add(values []T, keys []string) (grew bool) {
	if l.places == nil {
		l.places = map[string]int{}
	}
	l.last = values
	repeats := map[string]int{}
	for i, value := range values {
		if keys[i] == "" {
			continue
		}
		repeats[keys[i]]++
		key := strconv.Itoa(repeats[keys[i]]) + " " + keys[i]
		if place, known := l.places[key]; known {
			l.values[place] = value
			continue
		}
		l.places[key], l.values, grew = len(l.values), append(l.values, value), true
	}
	kept := 0
	for _, count := range repeats {
		kept += count
	}
	l.isComplete = kept == len(l.values)
	return grew
}

// All returns the last view as it is, if that has lost nothing.
func (l *Items[T]) All() []T {
	if l.isComplete {
		return l.last
	}
	return l.values
}
