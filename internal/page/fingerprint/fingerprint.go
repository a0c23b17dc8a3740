// Package fingerprint makes and reads a record's ContentHash. Its parts let two readings with different options be compared
// in what they share.
package fingerprint

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/record"
)

// version starts a hash. Version 1 had no mark, and was a TextHash.
const version = "2"

// The bases of a response that is no page.
const (
	ByETag   = "etag"
	ByBytes  = "bytes"
	ByLength = "length"
)

// A Fingerprint is a ContentHash, taken apart.
type Fingerprint struct {
	// Basis names the selectors that chose the content, or for a file what stands for it.
	Basis string
	// Words covers the title and the main content, less its link targets and images. No option but a selector changes it.
	Words string
	// Targets covers the title and the whole Markdown, and is "" unless that was asked for. For a file it is the length, if that is known.
	Targets string
	Data    string
}

// A Page is what a Fingerprint is made of.
type Page struct {
	Title string
	Data  map[string]any
	Rows  []map[string]any
	// Content is Markdown.
	Content string
	// Unstyled, unless it is "", is the main content as it is read with no browser, where Content was read as it is drawn.
	Unstyled string
	// Selectors is "" if the main content was found without any.
	Selectors   string
	WithTargets bool
}

// withoutTargets leaves out Markdown's images, and the addresses of its links. It runs on every page, and a pattern is too slow.
func withoutTargets(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for {
		i := strings.IndexAny(text, `]!<h\`)
		if i < 0 {
			return out.String() + text
		}
		out.WriteString(text[:i])
		text = text[i:]
		kept, length := text[:1], 1
		switch {
		case text[0] == '\\':
			length = min(2, len(text))
			kept = text[:length]
		case strings.HasPrefix(text, "]("):
			length += bracketed(text[1:], '(', ')')
		case strings.HasPrefix(text, "!["):
			length += bracketed(text[1:], '[', ']')
			kept = text[:length]
			if strings.HasPrefix(text[length:], "(") {
				kept, length = "", length+bracketed(text[length:], '(', ')')
			}
		case strings.HasPrefix(text, "<img "):
			kept, length = "", max(1, bracketed(text, '<', '>'))
		case strings.HasPrefix(text, `href="`):
			length = len("href=") + bracketed(text[len("href="):], '"', '"')
		}
		out.WriteString(kept)
		text = text[length:]
	}
}

// longestTarget bounds the search for a bracket that never closes.
const longestTarget = 4096

// bracketed returns the length of the brackets with which text starts, or 0 if they don't close on that line.
func bracketed(text string, opening, closing byte) int {
	for i, depth := 1, 1; i < min(len(text), longestTarget) && text[i] != '\n'; i++ {
		switch text[i] {
		case '\\':
			i++
		case closing:
			depth--
		case opening:
			depth++
		}
		if depth == 0 {
			return i + 1
		}
	}
	return 0
}

// shard matches the number of an image's host such as img2.example.com, which a site may pick anew for each response.
var shard = regexp.MustCompile(`(!\[[^\]\n]*\]\(https?://[a-z]{0,6})\d(\.[a-z][\w-]*\.)`)

// Of returns a page's Fingerprint.
func Of(page Page) (f Fingerprint) {
	title, content := Timeless(page.Title), Timeless(page.Content)
	words := cmp.Or(Timeless(page.Unstyled), content)
	f.Words = record.Hash(title, strings.Join(strings.Fields(withoutTargets(words)), " "))[:24]
	if page.Selectors != "" {
		f.Basis = record.Hash(page.Selectors)[:8]
	}
	if page.WithTargets {
		f.Targets = record.Hash(title, shard.ReplaceAllString(content, "$1$2"))[:16]
	}
	if len(page.Data) > 0 {
		f.Data = record.Hash(Timeless(JSON(page.Data)))[:16]
	}
	if len(page.Rows) > 0 {
		f.Data = record.Hash(f.Data, Timeless(JSON(page.Rows)))[:16]
	}
	return f
}

// OfFile returns the Fingerprint of a response that is no page, for which value stands.
func OfFile(basis, value, length string) Fingerprint {
	return Fingerprint{Basis: basis, Words: record.Hash(value)[:24], Targets: length}
}

// IsFile reports whether OfFile made it.
func (f Fingerprint) IsFile() bool {
	return f.Basis == ByETag || f.Basis == ByBytes || f.Basis == ByLength
}

func (f Fingerprint) String() string {
	return strings.Join([]string{version, f.Words, f.Targets, f.Data, f.Basis}, ":")
}

// Parse reports false for a hash of another version.
func Parse(hash string) (Fingerprint, bool) {
	parts := strings.Split(hash, ":")
	if len(parts) != 5 || parts[0] != version {
		return Fingerprint{}, false
	}
	return Fingerprint{Words: parts[1], Targets: parts[2], Data: parts[3], Basis: parts[4]}, true
}

// TextHash is version 1. Its text is that outside navigation, headers, footers, asides and dialogs, and then that of frames.
func TextHash(title string, data map[string]any, text string) string {
	return record.Hash(title, data, text)
}

// JSON is the same for a value that a handler has saved, and for that value once it has been stored.
func JSON(value any) string {
	encoded, _ := plainjson.Marshal(value) // it has been JSON
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	var plain any
	_ = decoder.Decode(&plain)
	encoded, _ = plainjson.Marshal(plain)
	return string(encoded)
}
