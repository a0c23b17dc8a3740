package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
)

// WriteText writes the counts, for a terminal.
func (s *Stats) WriteText(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s, %s failed, %s incomplete, with %s\n",
		counted(s.pages, "page"), number(s.failed), number(s.incomplete), counted(s.links, "link"))
	if period := s.period(); period != "" {
		fmt.Fprintf(&text, "Crawled %s\n", period)
	}
	width := len(number(max(s.pages, s.dropped.total)))
	for _, section := range append(s.sections(), section{"Dropped links", s.dropped.rows(byCount)}) {
		if len(section.Rows) > 0 {
			fmt.Fprintf(&text, "\n%s\n", section.Title)
		}
		for _, r := range section.Rows {
			fmt.Fprintf(&text, "  %*s  %5.1f%%  %s\n", width, number(r.Count), r.Share, r.Name)
		}
	}
	if s.dropped.total == 0 {
		fmt.Fprintf(&text, "\nDropped links\n  %s\n", s.noDropsNote())
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// A section is one way of counting the pages.
type section struct {
	Title string
	Rows  []row
}

func (s *Stats) sections() []section {
	return []section{
		{"Status", s.statuses.rows(byNumber)},
		{"Depth", s.depths.rows(byNumber)},
		{"Label", s.labels.rows(byCount)},
		{"Rendered", s.rendered.rows(byCount)},
		{"Change", s.changes.rows(byCount)},
		{"Errors", s.errors.rows(byCount)},
	}
}

func number(n int) string { return humanize.Comma(int64(n)) }

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}
