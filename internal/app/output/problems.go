package output

import (
	"bufio"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/linkcheck"
)

// ProblemFormats are the names that WriteProblems takes.
var ProblemFormats = []string{"jsonl", "json", "csv", "table", "junit"}

// WriteProblems writes a check's problems. JUnit also has the unverified and unchecked links, as skipped tests.
func WriteProblems(w io.Writer, format string, report *linkcheck.Report) error {
	out := bufio.NewWriterSize(w, bufferSize)
	switch format {
	case "jsonl", "json":
		return flushUnless(writeProblemsJSON(newJSONStream(out, format == "json"), report.Problems), out)
	case "csv":
		return flushUnless(writeProblemsCSV(out, report.Problems), out)
	case "table":
		writeProblemsTable(out, report.Problems)
		return out.Flush()
	case "junit":
		return flushUnless(writeJUnit(out, report), out)
	}
	return unknownFormat(format, ProblemFormats)
}

func writeProblemsJSON(stream *jsonStream, problems []linkcheck.Problem) error {
	for _, problem := range problems {
		object, err := plainjson.Marshal(problem)
		if err == nil {
			err = stream.write(object)
		}
		if err != nil {
			return err
		}
	}
	return stream.Close()
}

func writeProblemsCSV(out io.Writer, problems []linkcheck.Problem) error {
	s := &sheet{out: csv.NewWriter(out), columns: []string{"url", "problem", "status_code", "sources", "detail"}}
	for _, problem := range problems {
		sources, err := plainjson.Marshal(problem.Sources)
		if err == nil {
			err = s.row(problem.URL, string(problem.Kind), strconv.Itoa(problem.StatusCode), string(sources), problem.Detail)
		}
		if err != nil {
			return err
		}
	}
	return s.Close()
}

// mostPagesListed is the number of pages from which a link is taken to be in the site's template, and is listed once.
const mostPagesListed = 5

// writeProblemsTable groups the problems by the page that has to be mended.
func writeProblemsTable(out *bufio.Writer, problems []linkcheck.Problem) {
	byPage := map[string][]linkcheck.Problem{}
	for _, problem := range problems {
		pages := problem.Sources
		if len(pages) == 0 {
			pages = []string{"Start URLs"}
		} else if len(pages) > mostPagesListed {
			pages = []string{fmt.Sprintf("%s and %d more pages", pages[0], len(pages)-1)}
		}
		for _, page := range pages {
			byPage[page] = append(byPage[page], problem)
		}
	}
	for _, page := range slices.Sorted(maps.Keys(byPage)) {
		lines := Printable(weburl.Mask(page)) + "\n"
		for _, problem := range byPage[page] {
			lines += fmt.Sprintf("  %-11s  %s  (%s)\n", problem.Kind, Printable(weburl.Mask(problem.URL)), Printable(problem.Detail))
		}
		_, _ = out.WriteString(lines + "\n") // Flush reports it
	}
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitOutcome `xml:"failure"`
	Skipped *junitOutcome `xml:"skipped"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func writeJUnit(out io.Writer, report *linkcheck.Report) error {
	// Some CI servers fail a report that has no test, so the crawl is one.
	suite := junitSuite{Name: "yoink-browser check", Failures: len(report.Problems), Cases: []junitCase{{Name: "crawl", Class: "links"}}}
	suite.Skipped = len(report.Unverified) + len(report.Unchecked)
	for _, problem := range slices.Concat(report.Problems, report.Unverified, report.Unchecked) {
		test, outcome := junitCase{Name: weburl.Mask(problem.URL), Class: "links"}, &junitOutcome{Message: problem.Detail}
		// GitLab shows the text, and not the message.
		outcome.Text = weburl.Mask(strings.Join(append([]string{problem.Detail}, problem.Sources...), "\nOn "))
		if problem.Kind == linkcheck.Unverified || problem.Kind == linkcheck.Unchecked {
			test.Skipped = outcome
		} else {
			test.Failure, outcome.Type = outcome, string(problem.Kind)
		}
		suite.Cases = append(suite.Cases, test)
	}
	suite.Tests = len(suite.Cases)
	encoded, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, encoded)
	}
	return err
}
