package mcptools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/app/service"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
)

// mostSources keeps a link in a footer from listing every page.
const mostSources = 5

type checkInput struct {
	Target
	Limit      int      `json:"limit,omitempty" jsonschema:"the most pages to crawl; default and at most 500"`
	Exclude    []string `json:"exclude,omitempty" jsonschema:"leave out URLs that match one of these, each a substring or a pattern with *"`
	NoExternal bool     `json:"no_external,omitempty" jsonschema:"do not check links to other sites"`
}

func (t *Tools) check(ctx context.Context, in checkInput) (string, error) {
	limit, err := pageLimit(in.Limit, mostPages)
	if err != nil {
		return "", err
	}
	request := service.CheckRequest{URL: in.URL, Exclude: in.Exclude, NoExternal: in.NoExternal, MaxPages: limit, MaxTime: checkTime}
	report, end, err := t.service.Check(ctx, request)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Pages: %d\nLinks: %d\nProblems: %d\nUnverified: %d\n", report.Pages, report.Links, len(report.Problems), len(report.Unverified))
	text.WriteString(describeRest(end, "checked", limit))
	for _, found := range slices.Concat(report.Problems, report.Unverified, report.Unchecked) {
		fmt.Fprintf(&text, "\n%s %s: %s\n", found.Kind, found.URL, reword(problem.Reword(found.Detail)))
		for _, source := range found.Sources[:min(len(found.Sources), mostSources)] {
			fmt.Fprintf(&text, "  on %s\n", source)
		}
		if more := len(found.Sources) - mostSources; more > 0 {
			fmt.Fprintf(&text, "  and %d more\n", more)
		}
	}
	return text.String(), nil
}
