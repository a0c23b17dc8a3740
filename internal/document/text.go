package document

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"html"
	"io"
	"mime"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"go.yaml.in/yaml/v3"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// mostMarkdown is lower than other limits, since a parser of Markdown takes far longer over some texts than over others.
const mostMarkdown = 16 << 20

func readText(ctx context.Context, format Format, file File, data []byte) (title, body string, err error) {
	_, parameters, _ := mime.ParseMediaType(file.ContentType)
	encoding, name := charset.Lookup(parameters["charset"])
	// Excel and old editors still write Windows' own encoding, and a server may call every file UTF-8.
	if (encoding == nil || name == "utf-8") && !isMostlyUTF8(data) {
		encoding = charmap.Windows1252
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(cmp.Or(encoding, unicode.UTF8).NewDecoder()), data)
	if err != nil {
		return "", "", err
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	switch format {
	case Markdown:
		return readMarkdown(ctx, text)
	case CSV:
		body, err = readCSV(text)
	case JSON:
		body = `<pre data-lang="json">` + html.EscapeString(text) + "</pre>"
	default:
		body = readPlain(text)
	}
	return "", body, err
}

func isMostlyUTF8(data []byte) bool {
	valid, invalid := 0, 0
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size > 1 {
			valid++
		} else if r == utf8.RuneError {
			invalid++
		}
		data = data[size:]
	}
	return valid >= invalid
}

var (
	blankLines = regexp.MustCompile(`\n([ \t\f]*\n)+`)
	laidOut    = regexp.MustCompile(`(?m)^[ \t]|\S( {3}|\t)`)
	address    = regexp.MustCompile(`https?://[^\s<>"']*[^\s<>"'.,;:)\]]`)
)

// readPlain keeps line breaks, and all white space in a paragraph that is indented or set in columns.
func readPlain(text string) string {
	var body strings.Builder
	for _, paragraph := range blankLines.Split(text, -1) {
		var linked strings.Builder
		done := 0
		for _, at := range address.FindAllStringIndex(paragraph, -1) {
			fmt.Fprintf(&linked, `%s<a href="%s">%[2]s</a>`, html.EscapeString(paragraph[done:at[0]]),
				html.EscapeString(paragraph[at[0]:at[1]]))
			done = at[1]
		}
		linked.WriteString(html.EscapeString(paragraph[done:]))
		if laidOut.MatchString(paragraph) {
			body.WriteString("<pre>" + linked.String() + "</pre>\n")
		} else {
			body.WriteString("<p>" + strings.ReplaceAll(linked.String(), "\n", "<br>") + "</p>\n")
		}
	}
	return body.String()
}

var frontMatter = regexp.MustCompile(`(?s)^---\n(\w+:.*?)\n---\n`)

// readMarkdown lets a file's own HTML through, since the result is read and never shown.
func readMarkdown(ctx context.Context, text string) (title, body string, err error) {
	if len(text) > mostMarkdown {
		return "", "", fmt.Errorf("the Markdown file is over the limit of %d MiB", mostMarkdown>>20)
	}
	var out bytes.Buffer
	if found := frontMatter.FindStringSubmatch(text); found != nil {
		var matter struct{ Title string }
		_ = yaml.Unmarshal([]byte(found[1]), &matter) // without a title, the first heading serves
		title, text = matter.Title, text[len(found[0]):]
		out.WriteString(`<pre data-lang="yaml">` + html.EscapeString(found[1]) + "</pre>")
	}
	// The parser can't be stopped, so a slow one is left to finish by itself.
	done := make(chan error, 1)
	go func() {
		parser := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote),
			goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
		done <- parser.Convert([]byte(text), &out)
	}()
	select {
	case err := <-done:
		return title, out.String(), err
	case <-ctx.Done():
		return "", "", context.Cause(ctx)
	}
}

// mostCells is the limit on a CSV file, whose every cell becomes an element.
const mostCells = 500_000

func readCSV(text string) (string, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.FieldsPerRecord, reader.LazyQuotes = -1, true
	header, _, _ := strings.Cut(text, "\n")
	for _, separator := range ";\t" {
		if strings.Count(header, string(separator)) > strings.Count(header, string(reader.Comma)) {
			reader.Comma = separator
		}
	}
	var body strings.Builder
	body.WriteString("<table>")
	for cells, tag := 0, "<th>"; cells <= mostCells; tag = "<td>" {
		row, err := reader.Read()
		if err == io.EOF {
			return body.String() + "</table>", nil
		}
		if err != nil {
			return "", fmt.Errorf("the CSV file is damaged: %w", err)
		}
		body.WriteString("<tr>")
		for _, cell := range row {
			body.WriteString(tag + strings.ReplaceAll(html.EscapeString(cell), "\n", "<br>"))
		}
		cells += len(row)
	}
	return "", fmt.Errorf("the CSV file has more than the limit of %d cells", mostCells)
}
