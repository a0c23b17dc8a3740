package stylesheet

import (
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func TestOnlyWhatIsUnderstoodIsProof(t *testing.T) {
	page, err := html.Parse(strings.NewReader(`<!doctype html><h1>Tea</h1><p class=note>Green`))
	if err != nil {
		t.Fatal(err)
	}
	for sheet, want := range map[string]bool{
		``: true, `body { color: red; MARGIN-top: 0 } a { text-decoration: none }`: true, `.absent, nav > p { display: none }`: true,
		`p::before { content: "x"; display: block }`: true, `@font-face { src: url(a.woff) } @media print { .absent { float: left } }`: true,

		`.absent, .note { display: none }`: false, `@media (min-width: 1px) { h1 { visibility: hidden } }`: false,
		`p { text-decoration: line-through }`: false, `p { text-decoration: var(--how) }`: false, `p { white-space: pre }`: false,
		`p { some-later-property: 1 }`: false, `@import "more.css";`: false, `p:later-class { display: none }`: false,
		`body { color: red; p { display: none } }`: false, `@layer a { p { display: none } }`: false, `p { display: none`: false,
		`p::after, h1 { display: none }`: false, `p::before { content: "€" }`: false, `p { vertical-align: super }`: false,
		`p { list-style: lower-alpha }`: false, `p { vertical-align: top; list-style: none }`: true,
	} {
		if got := Parse(sheet).Spares(page); got != want {
			t.Errorf("%s: %v", sheet, got)
		}
	}
	if !IsDecorative("width: 40%") || IsDecorative("color: red; display: none") {
		t.Error("a style attribute is misjudged")
	}
}
