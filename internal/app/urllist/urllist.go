package urllist

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	lineEnds        = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	trailingComment = regexp.MustCompile(`\s+#(\s.*)?$`)
	// After a ?, a comma or semicolon may well be part of the first URL.
	secondURL = regexp.MustCompile(`(?i)(^[^?]*[,;]|\s)https?://`)
)

// Read returns the targets in r, in order. It skips blank lines, # comments, code fences, a header row and a title above it.
// Where the input can be read in two ways, the error names the line.
func Read(r io.Reader) ([]string, error) {
	data, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if err != nil {
		return nil, err
	}
	lines := strings.Split(lineEnds.Replace(string(data)), "\n")
	for i, line := range lines {
		if strings.ContainsAny(line, "\x00\ufffd") {
			return nil, fmt.Errorf("line %d is not UTF-8 text; save the list as plain text or CSV in UTF-8", i+1)
		}
		line = strings.TrimSpace(line)
		// Excel reads the delimiter from a first line such as sep=;
		if line == "" || line[0] == '#' || strings.HasPrefix(line, "```") || i == 0 && strings.HasPrefix(line, "sep=") {
			lines[i] = ""
		}
	}
	if rows := asTable(strings.Join(lines, "\n")); rows != nil {
		return rows.targets()
	}
	return readLines(lines)
}

func readLines(lines []string) ([]string, error) {
	var targets []string
	for i, line := range lines {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if len(line) > 1 && line[0] == '"' && line[len(line)-1] == '"' {
			line = strings.TrimSpace(strings.ReplaceAll(line[1:len(line)-1], `""`, `"`))
		} else if kindOf(line) == absoluteURL {
			line = trailingComment.ReplaceAllString(line, "")
			if secondURL.MatchString(line) {
				return nil, fmt.Errorf("line %d seems to have several URLs; give each its own line, or put quotes around it if it is one", i+1)
			}
		}
		if line != "" {
			targets = append(targets, line)
		}
	}
	return withoutHeading(targets), nil
}
