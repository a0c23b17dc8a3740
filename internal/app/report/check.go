package report

import (
	"bufio"
	_ "embed"
	"html/template"
	"io"

	"github.com/yoink-browser/yoink/linkcheck"
)

//go:embed check.html
var checkLayout string

// mostSourcesShown bounds the pages that are listed under one problem.
const mostSourcesShown = 100

// WriteCheckHTML writes a check's report as one page that has no script and loads nothing.
func WriteCheckHTML(w io.Writer, found *linkcheck.Report) error {
	page, err := template.New("check").Funcs(template.FuncMap{
		"number": number, "counted": counted, "address": newAddress,
		"shown": func(text string) string { return shown(text, 2*maxText) },
		"first": func(sources []string) []string { return sources[:min(len(sources), mostSourcesShown)] },
	}).Parse(checkLayout)
	if err != nil {
		return err
	}
	style, hash := styleAndHash()
	out := bufio.NewWriter(w)
	err = page.Execute(out, struct {
		*linkcheck.Report
		Style     template.CSS
		StyleHash string
	}{found, style, hash})
	if err != nil {
		return err
	}
	return out.Flush()
}
