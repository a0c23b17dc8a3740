package since

import (
	"hash/crc32"
	"slices"
	"strings"
	"unicode/utf8"

	udiff "github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/yoink-browser/yoink/internal/page/fingerprint"
	"github.com/yoink-browser/yoink/record"
)

const (
	// longestDiff is in bytes, for each of a diff's parts.
	longestDiff = 256 << 10
	// A run of text with no full stop is broken at about one word in wordsPerLine.
	wordsPerLine = 16
)

// diff shows how a page's content and fields have changed.
func diff(before, now *record.Record) string {
	var was, is strings.Builder
	field := func(name string, earlier, value any) {
		was.WriteString(name + ": " + fingerprint.JSON(earlier) + "\n")
		is.WriteString(name + ": " + fingerprint.JSON(value) + "\n")
	}
	if !isSameAtAnyAge(before.Title, now.Title) {
		field("title", before.Title, now.Title)
	}
	for _, name := range changedFields(before, now) {
		label := strings.Trim(fingerprint.JSON(name), `"`)
		if _, isData := now.Data[name]; isData {
			label = "data." + label
		}
		field(label, before.Values()[name], now.Values()[name])
	}
	var content string
	switch {
	case before.File != nil && now.File != nil:
		field("file", before.File, now.File)
	case before.Markdown != "" && now.Markdown != "":
		content = unified("markdown", before.Markdown+"\n", now.Markdown+"\n")
	default:
		content = unified("text", asLines(before.Text), asLines(now.Text))
	}
	if hasOtherRows(before, now) {
		content += unified("rows", rowLines(before), rowLines(now))
	}
	// What has changed may be in no field of the record, as in a frame or a file that is not kept.
	if content == "" && was.Len() == 0 {
		field("content_hash", before.ContentHash, now.ContentHash)
	}
	return content + unified("fields", was.String(), is.String())
}

func unified(name, before, now string) string {
	text := udiff.Unified("before/"+name, "after/"+name, withAgesOf(now, before), now)
	if len(text) > longestDiff {
		return text[:strings.LastIndexByte(text[:longestDiff], '\n')+1] + "\\ The rest is left out\n"
	}
	return text
}

// withAgesOf returns before with each line that has only grown older as it now reads, so that a diff passes over it.
func withAgesOf(now, before string) string {
	was, is := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(now))
	timeless := func(lines []string) []string {
		plain := make([]string, len(lines))
		for i, line := range lines {
			plain[i] = fingerprint.Timeless(line)
		}
		return plain
	}
	var lines []string
	done := 0
	for _, edit := range lcs.DiffLines(timeless(was), timeless(is)) {
		lines = append(append(lines, is[done:edit.ReplStart]...), was[edit.Start:edit.End]...)
		done = edit.ReplEnd
	}
	return strings.Join(append(lines, is[done:]...), "")
}

// asLines breaks a record's text, which is one line, into sentences. The breaks in a long one depend on its words and not on
// their places, so an edit moves few of them.
func asLines(text string) string {
	const timeSpace, timeEnd = "\x00", "\x01"
	var out strings.Builder
	words := 0
	times := fingerprint.RelativeTimes(text)
	// A relative time is one word, so that it moves no break as it grows older.
	joined := fingerprint.ReplaceTimes(text, func(i int) string {
		return strings.ReplaceAll(text[times[i][0]:times[i][1]], " ", timeSpace) + timeEnd
	})
	for word := range strings.FieldsSeq(joined) {
		if words > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(word)
		words++
		last, _ := utf8.DecodeLastRuneInString(word)
		isLong := words > wordsPerLine && !strings.Contains(word, timeEnd)
		if strings.ContainsRune(".!?。", last) || isLong && crc32.ChecksumIEEE([]byte(word))%(wordsPerLine/2) == 0 {
			out.WriteByte('\n')
			words = 0
		}
	}
	if words > 0 {
		out.WriteByte('\n')
	}
	return strings.NewReplacer(timeSpace, " ", timeEnd, "").Replace(out.String())
}
