package report

import (
	"cmp"
	"slices"
	"strings"
)

const (
	maxNames = 1000
	maxRows  = 25
	others   = "(others)"
)

// A tally counts by name. Past maxNames it counts new names together.
type tally struct {
	counts map[string]int
	total  int
}

func (t *tally) add(name string, count int) {
	if count == 0 {
		return
	}
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.total += count
	if name = shown(name, maxText); t.counts[name] > 0 || len(t.counts) < maxNames {
		t.counts[name] += count
	}
}

// A row is a name's count, and its percentage of the tally's total.
type row struct {
	Name  string
	Count int
	Share float64
}

func byCount(a, b row) int {
	return cmp.Or(cmp.Compare(b.Count, a.Count), strings.Compare(a.Name, b.Name))
}

// byNumber orders names that are whole numbers, and puts words after them.
func byNumber(a, b row) int {
	return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), strings.Compare(a.Name, b.Name))
}

// rows returns the first maxRows in the given order, then one for all the others.
func (t *tally) rows(order func(a, b row) int) []row {
	var rows []row
	for name, count := range t.counts {
		rows = append(rows, row{Name: name, Count: count})
	}
	slices.SortFunc(rows, order)
	rows = rows[:min(len(rows), maxRows)]
	rest := t.total
	for _, r := range rows {
		rest -= r.Count
	}
	if rest > 0 {
		rows = append(rows, row{Name: others, Count: rest})
	}
	for i := range rows {
		rows[i].Share = 100 * float64(rows[i].Count) / float64(t.total)
	}
	return rows
}
