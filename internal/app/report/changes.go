package report

import (
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/record"
)

// The most that are shown: pages of each kind of change, rows of one diff and of all, and bytes of a line.
const (
	maxChanges                = 200
	maxDiffRows, maxTotalRows = 60, 3000
	maxDiffLine               = 600
)

// changeLists has the pages that are new, changed or gone.
type changeLists struct {
	Changed   []pageChange
	New, Gone []*page
	// Unlisted counts those past the limit.
	Unlisted int
	rows     int
}

type pageChange struct {
	Page *page
	Rows []diffRow
	// IsCut is set if the diff has more rows.
	IsCut bool
}

// A diffRow is a line as it was and as it is, or a gap between two hunks.
type diffRow struct {
	Before, After diffLine
	IsGap         bool
}

// A diffLine has the part that differs between its Start and End. Kind is its class.
type diffLine struct{ Kind, Start, Differs, End string }

func (c *changeLists) add(r *crawl.Record) {
	switch {
	case r.Change == crawl.ChangeChanged && len(c.Changed) < maxChanges:
		rows, isCut := sideBySide(r.Diff, min(maxDiffRows, maxTotalRows-c.rows))
		c.Changed, c.rows = append(c.Changed, pageChange{newPage(r), rows, isCut}), c.rows+len(rows)
	case r.Change == crawl.ChangeNew && len(c.New) < maxChanges:
		c.New = append(c.New, newPage(r))
	case r.Change == crawl.ChangeGone && len(c.Gone) < maxChanges:
		gone := newPage(r)
		if good, err := record.Decode(r.LastGood); err == nil {
			gone.Title = shown(good.Title, maxText)
		}
		c.Gone = append(c.Gone, gone)
	case r.Change == crawl.ChangeChanged, r.Change == crawl.ChangeNew, r.Change == crawl.ChangeGone:
		c.Unlisted++
	}
}

// sideBySide pairs each run of removed lines in a unified diff with the added lines that follow it.
func sideBySide(diff string, most int) (rows []diffRow, isCut bool) {
	var removed, added []string
	flush := func() {
		for i := range min(max(len(removed), len(added)), most+1) {
			switch {
			case i >= len(added):
				rows = append(rows, diffRow{Before: diffLine{Kind: "removed", Start: shown(removed[i], maxDiffLine)}})
			case i >= len(removed):
				rows = append(rows, diffRow{After: diffLine{Kind: "added", Start: shown(added[i], maxDiffLine)}})
			default:
				rows = append(rows, editedRow(removed[i], added[i]))
			}
		}
		removed, added = nil, nil
	}
	for line := range strings.Lines(diff) {
		switch text := strings.TrimSuffix(line[1:], "\n"); {
		case len(rows) > most:
			return rows[:most], true
		case strings.HasPrefix(line, "--- before/"), strings.HasPrefix(line, "+++ after/"), text == "":
		case line[0] == '-':
			removed = append(removed, text)
		case line[0] == '+':
			added = append(added, text)
		case line[0] == ' ':
			flush()
			same := diffLine{Start: shown(text, maxText)}
			rows = append(rows, diffRow{Before: same, After: same})
		default:
			flush()
			if len(rows) > 0 {
				rows = append(rows, diffRow{IsGap: true})
			}
		}
	}
	flush()
	return rows[:min(most, len(rows))], len(rows) > most
}

// wordsAround is how many words are shown on each side of an edit.
const wordsAround = 25

// editedRow marks the words between those that two lines start and end with.
func editedRow(before, after string) diffRow {
	// Passwords are masked first, since half of a URL would not be known for one.
	was, is := strings.SplitAfter(shown(before, len(before)), " "), strings.SplitAfter(shown(after, len(after)), " ")
	start, end := 0, 0
	for start < min(len(was), len(is)) && was[start] == is[start] {
		start++
	}
	for start+end < min(len(was), len(is)) && was[len(was)-1-end] == is[len(is)-1-end] {
		end++
	}
	line := func(kind string, words []string) diffLine {
		l := diffLine{
			Kind: kind, Start: shown(strings.Join(words[max(0, start-wordsAround):start], ""), maxDiffLine),
			Differs: shown(strings.Join(words[start:len(words)-end], ""), maxDiffLine),
			End:     shown(strings.Join(words[len(words)-end:], ""), maxText),
		}
		if start > wordsAround {
			l.Start = "…" + l.Start
		}
		return l
	}
	return diffRow{Before: line("removed", was), After: line("added", is)}
}
