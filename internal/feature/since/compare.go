package since

import (
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/internal/page/fingerprint"
	"github.com/yoink-browser/yoink/record"
)

// compare says whether a page is the same or has changed. It is unknown if the two were not read alike, and differ.
func compare(before, now *record.Record, today reading) record.Change {
	if before.File != nil && now.File != nil {
		return sameIf(before.File.SHA256 == now.File.SHA256, record.ChangeChanged)
	}
	was, isCurrent := fingerprint.Parse(before.ContentHash)
	is, _ := fingerprint.Parse(now.ContentHash)
	switch {
	case before.File != nil || now.File != nil:
		return record.ChangeUnknown
	case was.IsFile() && is.IsFile():
		return compareFiles(was, is)
	// A document is a page only with Markdown.
	case was.IsFile() || is.IsFile() || !isCurrent && before.Error == "" && before.Title+before.Text == "" && before.ETag != "":
		return sameIf(before.ETag != "" && before.ETag == now.ETag, record.ChangeUnknown)
	case !isCurrent:
		return compareWithRelease(before, now, today)
	case len(changedFields(before, now)) > 0 || hasOtherRows(before, now):
		return record.ChangeChanged
	case was.Basis != is.Basis:
		return sameIf(hasSameText(before, now.Title, now.Text), record.ChangeUnknown)
	case was.Targets != "" && is.Targets != "":
		return sameIf(was.Targets == is.Targets, record.ChangeChanged)
	// With Markdown a page may be unfolded, so words may differ that did not change.
	case was.Targets != is.Targets:
		return sameIf(was.Words == is.Words || hasSameText(before, now.Title, now.Text), record.ChangeChanged)
	}
	return sameIf(was.Words == is.Words, record.ChangeChanged)
}

func sameIf(isSame bool, otherwise record.Change) record.Change {
	if isSame {
		return record.ChangeSame
	}
	return otherwise
}

func compareFiles(was, is fingerprint.Fingerprint) record.Change {
	switch {
	case was.Basis == is.Basis && is.Basis != fingerprint.ByLength:
		return sameIf(was.Words == is.Words, record.ChangeChanged)
	case was.Targets != is.Targets && was.Targets != "" && is.Targets != "":
		return record.ChangeChanged
	}
	return record.ChangeUnknown
}

func isSameAtAnyAge(a, b string) bool {
	return a == b || fingerprint.Timeless(a) == fingerprint.Timeless(b)
}

func hasSameText(before *record.Record, title, text string) bool {
	return isSameAtAnyAge(before.Title, title) && isSameAtAnyAge(before.Text, text)
}

// changedFields names the data that differs. A field that only one record has was not asked of the other.
func changedFields(before, now *record.Record) (names []string) {
	for name, value := range now.Values() {
		earlier, isShared := before.Values()[name]
		if isShared && !isSameAtAnyAge(fingerprint.JSON(earlier), fingerprint.JSON(value)) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// hasOtherRows compares lists that have the same columns. A list that is scrolled has rows that the page no longer shows.
func hasOtherRows(before, now *record.Record) bool {
	return len(now.Columns) > 0 && slices.Equal(before.Columns, now.Columns) && !isSameAtAnyAge(rowLines(before), rowLines(now))
}

func rowLines(r *record.Record) string {
	var lines strings.Builder
	for _, row := range r.Rows {
		lines.WriteString(fingerprint.JSON(row) + "\n")
	}
	return lines.String()
}

// compareWithRelease takes a record that has version 1 of the hash, or none. A release may have read its page by a shortcut.
func compareWithRelease(before, now *record.Record, today reading) record.Change {
	isSame := matchesRelease(before, now.Title, now.Text, today.main+today.framed, today.framed == "") ||
		today.plain != nil && matchesRelease(before, today.plain.Title, today.plain.Text, today.plain.Main, true) ||
		before.Markdown != "" && before.Title == now.Title && isSameAtAnyAge(before.Markdown, now.Markdown)
	wasShortcut := before.Rendered != now.Rendered && before.Rendered != string(shortcut.Load) && before.Rendered != ""
	switch {
	case isSame && len(changedFields(before, now)) == 0:
		return record.ChangeSame
	case before.Error != "", before.Title+before.Text == "", wasShortcut && (isSame || today.plain == nil):
		return record.ChangeUnknown
	}
	return record.ChangeChanged
}

// matchesRelease reports whether a reading says what a release's record did, whatever the data.
func matchesRelease(before *record.Record, title, text, main string, textIsAll bool) bool {
	if (textIsAll || before.ContentHash == "") && hasSameText(before, title, text) {
		return true
	}
	if textIsAll && isSameAtAnyAge(before.Title, title) && hasInPlace(before.Text, text, main) {
		return true
	}
	hasHash := func(main string) bool { return fingerprint.TextHash(title, before.Data, main) == before.ContentHash }
	if hasHash(main) {
		return true
	}
	// The hash covers relative times as they then read. Those of the main text are a run of the whole text's.
	earlier, count := fingerprint.RelativeTimes(before.Text), len(fingerprint.RelativeTimes(main))
	for first := 0; count > 0 && first+count <= len(earlier) && first < mostTimesAround; first++ {
		if hasHash(fingerprint.ReplaceTimes(main, func(i int) string { return before.Text[earlier[first+i][0]:earlier[first+i][1]] })) {
			return true
		}
	}
	return false
}

// mostTimesAround bounds the relative times that may come before the main text.
const mostTimesAround = 50

// edge is how many bytes on each side of the main text show that nothing was taken from its ends.
const edge = 12

// hasInPlace reports whether an earlier text has today's main text, between the same neighbours. Spaces do not count, since
// those between elements depend on how far a page's scripts had got.
func hasInPlace(earlier, text, main string) bool {
	squeezed := func(text string) string { return strings.Join(strings.Fields(fingerprint.Timeless(text)), "") }
	bounded := func(text string) string { return "\x00" + squeezed(text) + "\x00" }
	text, main = bounded(text), squeezed(main)
	start := strings.Index(text, main)
	return main != "" && start >= 0 && strings.Contains(bounded(earlier), text[max(0, start-edge):min(len(text), start+len(main)+edge)])
}
