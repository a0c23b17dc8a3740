package output

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"strings"
)

// indexEntry finds the file that a line of llms.txt names. Brackets in the title are escaped.
var indexEntry = regexp.MustCompile(`^- \[(?:\\.|[^\]\\])*\]\((\S+?\.md)\)(?:: |\n?$)`)

// keepOldEntries adds to the index the old one's lines for the pages that this run has not settled, since their files stay.
func (f *markdownFolder) keepOldEntries() error {
	old, err := f.store.Open(f.ctx, indexName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer old.Close()
	for lines := bufio.NewReader(old); ; {
		line, err := lines.ReadString('\n')
		if err != nil && err != io.EOF {
			return err
		} else if line == "" {
			return nil
		}
		match := indexEntry.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		if isKept, err := f.settled.Add(match[1], nil); err != nil {
			return err
		} else if isKept {
			if _, err := f.index.WriteString(strings.TrimSuffix(line, "\n") + "\n"); err != nil {
				return err
			}
		}
	}
}
