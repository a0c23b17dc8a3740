package report

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
)

var (
	//go:embed report.html
	layout string
	//go:embed report.css
	stylesheet string
)

// reasonMeanings spare the reader a trip to the manual.
var reasonMeanings = map[string]string{
	"empty": "The attribute is blank", "invalid": "Not a URL", "scheme": "Not http or https",
	"hook": "Skipped by --transform", "strategy": "Too far from the site for --strategy", "domain": "Not in --allowed-domains",
	"extension": "In --skip-extensions", "include": "Matches no --include", "exclude": "Matches an --exclude",
	"filter": "Refused by a custom filter", "duplicate": "Already found", "limit": "Over a limit",
	"robots": "Disallowed by robots.txt", "depth": "Deeper than --depth", "private": "Leads to a private address",
	"action": "May change something", "logout": "Would log out", "trap": "Looks like an endless URL",
}

// A view is what report.html shows.
type view struct {
	Style     template.CSS
	StyleHash string

	Start                                     *page
	Period                                    string
	Pages, Failed, Incomplete, Links, Dropped int
	Sections                                  []section
	Failures                                  []*failure
	Site                                      *node
	Reasons                                   []reason
	// Changes is nil for a crawl that was compared with none.
	Changes     *changeLists
	NoDropsNote string
}

type reason struct {
	Row      row
	Meaning  string
	Examples []address
}

// WriteHTML writes the report as one page that has no script and loads nothing.
func (s *Stats) WriteHTML(w io.Writer) error {
	report, err := template.New("report").Funcs(template.FuncMap{"number": number, "counted": counted, "tone": tone}).Parse(layout)
	if err != nil {
		return err
	}
	style, hash := styleAndHash()
	v := view{
		Style: style, StyleHash: hash,
		Start: s.start, Period: s.period(),
		Pages: s.pages, Failed: s.failed, Incomplete: s.incomplete, Links: s.links, Dropped: s.dropped.total,
		Sections: s.sections(), Failures: s.failures.list, Site: &s.site.root, NoDropsNote: s.noDropsNote(),
	}
	if s.changes.total > 0 {
		v.Changes = &s.changed
	}
	for _, r := range s.dropped.rows(byCount) {
		v.Reasons = append(v.Reasons, reason{r, reasonMeanings[r.Name], s.dropExamples[r.Name]})
	}
	out := bufio.NewWriter(w)
	if err := report.Execute(out, v); err != nil {
		return err
	}
	return out.Flush()
}

// styleAndHash returns the stylesheet, and the hash by which a report's policy allows it.
func styleAndHash() (template.CSS, string) {
	// A browser hashes the style with Unix line ends, and a checkout on Windows may have others.
	style := strings.ReplaceAll(stylesheet, "\r\n", "\n")
	hash := sha256.Sum256([]byte(style))
	return template.CSS(style), base64.StdEncoding.EncodeToString(hash[:])
}

// tone is the class that colours a row.
func tone(section, name string) string {
	switch {
	case section == "Errors", section == "Status" && name >= "400":
		return "bad"
	case section == "Status" && strings.HasPrefix(name, "2"):
		return "good"
	}
	return "plain"
}
