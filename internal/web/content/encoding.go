package content

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// NeedsDetection reports whether a document is not UTF-8 and nothing declares its encoding. A browser then works it out from the text.
func NeedsDetection(body []byte, contentType string) bool {
	// ISO-2022-JP has only bytes of ASCII, and is known by its escapes.
	if utf8.Valid(body) && !bytes.Contains(body, []byte("\x1b$")) {
		return false
	}
	if _, _, certain := charset.DetermineEncoding(body, contentType); certain {
		return false
	}
	// The library does not say whether it found a meta element. If it did, the rest of the text can't sway it.
	const room = 1020
	start := bytes.Map(func(r rune) rune { return min(r, '~') }, body[:min(len(body), room)])
	_, plain, _ := charset.DetermineEncoding(start, "")
	_, swayed, _ := charset.DetermineEncoding(append(start, "é "...), "")
	return plain != swayed
}
