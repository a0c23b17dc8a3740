package selectors

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
)

// sniffLength is how much of a document charset.DetermineEncoding looks at.
const sniffLength = 1024

// decode returns content in UTF-8 without a byte-order mark, and the name of the encoding it was in.
func decode(content []byte, contentType string) (decoded []byte, name string, err error) {
	encoding, name, _ := charset.DetermineEncoding(sample(content), contentType)
	if name == "utf-8" {
		encoding = unicode.UTF8 // a guess of UTF-8 comes with a decoder that lets bad bytes through
	}
	if decoded = content; name != "utf-8" || !utf8.Valid(content) {
		decoded, err = encoding.NewDecoder().Bytes(content)
	}
	return bytes.TrimPrefix(decoded, []byte("\ufeff")), name, err
}

// sample returns the start of content with its first character beyond ASCII moved into view, since that is all
// the evidence of undeclared UTF-8. A space follows, because the sniffer discards a last character.
func sample(content []byte) []byte {
	const room = sniffLength - utf8.UTFMax - 1
	first := slices.IndexFunc(content, func(b byte) bool { return b >= utf8.RuneSelf })
	if first < room {
		return slices.Concat(content[:min(len(content), sniffLength)], []byte(" "))
	}
	_, size := utf8.DecodeRune(content[first:])
	return slices.Concat(content[:room], content[first:first+size], []byte(" "))
}
