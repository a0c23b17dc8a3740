package document

import (
	"bytes"
	"mime"
	"path"
	"regexp"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A Format is a kind of file that Convert reads. The zero value is none.
type Format int

// Office stands for DOCX, XLSX and PPTX, and Feed for RSS and Atom.
const (
	PDF Format = iota + 1
	Office
	Feed
	Text
	Markdown
	CSV
	JSON
)

// A File is what is said of a file, which may be wrong.
type File struct {
	// URL ends in its name.
	URL, ContentType string
}

func (f File) name() string {
	address := f.URL[:strings.IndexAny(f.URL+"?", "?#")]
	return weburl.Unescape(path.Base(address))
}

func (f File) mediaType() string {
	mediaType, _, _ := mime.ParseMediaType(f.ContentType)
	return mediaType
}

var (
	byExtension = map[string]Format{
		".pdf": PDF, ".docx": Office, ".xlsx": Office, ".pptx": Office, ".txt": Text, ".md": Markdown, ".markdown": Markdown,
		".csv": CSV, ".tsv": CSV, ".json": JSON, ".jsonl": JSON, ".rss": Feed, ".atom": Feed,
	}
	byType = map[string]Format{
		"application/pdf": PDF, "text/plain": Text, "text/markdown": Markdown, "text/x-markdown": Markdown, "text/csv": CSV,
		"application/csv": CSV, "text/tab-separated-values": CSV, "application/json": JSON, "application/x-ndjson": JSON,
	}
	// The first entry of an Office file's zip has one of these names, 30 bytes in.
	officeEntry = regexp.MustCompile(`^(\[Content_Types\]\.xml|_rels/|docProps/|word/|xl/|ppt/)`)
	feedRoot    = regexp.MustCompile(`(?s)^(\x{feff})?\s*(<\?.*?\?>\s*|<!--.*?-->\s*)*<(rss|feed|rdf:RDF[^>]*purl\.org/rss)\b`)
	htmlStart   = regexp.MustCompile(`(?i)^\s*<(!doctype html|html|head|body)\b`)
)

func signature(start []byte) Format {
	switch {
	case bytes.HasPrefix(bytes.TrimLeft(start, "\ufeff \t\r\n"), []byte("%PDF-")):
		return PDF
	case len(start) > 30 && bytes.HasPrefix(start, []byte("PK\x03\x04")) && officeEntry.Match(start[30:]):
		return Office
	}
	return 0
}

// Named returns the format that a file's type or name claims.
func (f File) Named() Format {
	mediaType := f.mediaType()
	named := byExtension[strings.ToLower(path.Ext(f.name()))]
	switch typed := byType[mediaType]; {
	case strings.HasPrefix(mediaType, "application/vnd.openxmlformats-officedocument."):
		return Office
	case strings.HasSuffix(mediaType, "+json"):
		return JSON
	case typed == Text && named > Text:
		return named
	case typed != 0:
		return typed
	case strings.Contains(mediaType, "html"):
		return 0
	}
	return named
}

// MayBeKnown reports whether a file's first bytes are worth waiting for. Those of a picture or a stream of events are not.
func (f File) MayBeKnown() bool {
	kind, _, _ := strings.Cut(f.mediaType(), "/")
	return f.Named() != 0 || kind == "" || kind == "application" || kind == "binary" || strings.HasSuffix(f.mediaType(), "ml")
}

// Recognise goes by a file's first bytes, and then by its type and name.
func Recognise(file File, start []byte) Format {
	named := file.Named()
	switch {
	case signature(start) != 0:
		return signature(start)
	case feedRoot.Match(start):
		return Feed
	// A sign-in page may come in a file's place.
	case named == Feed || len(start) == 0 || htmlStart.Match(start) && (file.ContentType == "" || named < Text):
		return 0
	case named >= Text && bytes.IndexByte(start, 0) >= 0 && !bytes.HasPrefix(start, []byte("\xff\xfe")) &&
		!bytes.HasPrefix(start, []byte("\xfe\xff")):
		return 0
	case named == Text && bytes.HasPrefix(start, []byte("# ")) && strings.HasPrefix(file.name(), "llms"):
		return Markdown
	}
	return named
}
