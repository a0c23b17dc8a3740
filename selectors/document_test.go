package selectors_test

import (
	"errors"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/yoink-browser/yoink/selectors"
)

func TestDecoding(t *testing.T) {
	padding := strings.Repeat(" ", 3000)
	for name, c := range map[string]struct{ page, contentType, encoding string }{
		"undeclared":           {"<a>é</a>", "", "utf-8"},
		"undeclared, at end":   {"<a>é", "", "utf-8"},
		"undeclared, late":     {padding + "<a>é</a>", "text/html", "utf-8"},
		"undeclared, cut":      {padding[:1020] + "<a>é</a>", "", "utf-8"},
		"undeclared Latin":     {padding + "<a>\xe9</a>", "", "windows-1252"},
		"meta":                 {"<meta charset=latin2>" + padding + "<a>\xe9</a>", "", "iso-8859-2"},
		"header before meta":   {"<meta charset=utf-8><a>\xe9</a>", "text/html; charset=latin1", "windows-1252"},
		"UTF-8 mark":           {"\ufeff<a>é</a>", "text/html; charset=latin1", "utf-8"},
		"UTF-16 mark":          {"\xff\xfe<\x00a\x00>\x00\xe9\x00", "", "utf-16le"},
		"a bad byte elsewhere": {"<meta charset=utf-8><!-- \xff --><a>é</a>", "", "utf-8"},
	} {
		doc, err := selectors.ParseHTML(strings.NewReader(c.page), "", c.contentType)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got, err := values(t, doc, "body", ""); err != nil || got[0] != "é" || doc.Encoding() != c.encoding {
			t.Errorf("%s: read %q, %v as %s, want é as %s", name, got, err, doc.Encoding(), c.encoding)
		}
	}
}

func TestBase(t *testing.T) {
	const page = "https://example.com/dir/page"
	for _, c := range []struct{ url, head, want string }{
		{page, "", page},
		{page, "<base target=_top><base href=../v2/><base href=/v3/>", "https://example.com/v2/"},
		{page, "<template><base href=/v2/></template>", page},
		{page, "<base href=http://[bad>", page},
		{page, "<base href=javascript:x>", page},
		{"", "<base href=https://cdn.example/>", "https://cdn.example/"},
		{"", "<base href=/v2/>", ""},
	} {
		doc, err := selectors.ParseHTML(strings.NewReader(c.head+"<a href=x>"), c.url, "")
		if err != nil {
			t.Fatal(err)
		}
		if got, err := collect(t, doc, "a", "href"); err != nil || got[0].Base != c.want || doc.URL() != c.url {
			t.Errorf("%s at %q gave %+v, %v, want the base %q", c.head, c.url, got, err, c.want)
		}
	}
}

func TestDoctypeDecidesTheCaseOfClasses(t *testing.T) {
	for doctype, want := range map[string]int{
		"":                1,
		"<!DOCTYPE html>": 0,
		`<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">`:                                        1,
		`<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN" "http://www.w3.org/TR/html4/loose.dtd">`: 0,
	} {
		if got, err := values(t, parseHTML(t, doctype+"<a class=Next href=x>"), ".next", "href"); err != nil || len(got) != want {
			t.Errorf("after %q, .next = %v, %v, want %d matches", doctype, got, err, want)
		}
	}
}

func TestParseHTMLErrors(t *testing.T) {
	parseHTML(t, "")
	parseHTML(t, strings.Repeat("<div>", 500))
	if _, err := selectors.ParseHTML(strings.NewReader(strings.Repeat("<div>", 600)), "", ""); !errors.Is(err, selectors.ErrTooDeep) {
		t.Errorf("a deep document gave %v, want ErrTooDeep", err)
	}
	broken := errors.New("broken")
	if _, err := selectors.ParseHTML(iotest.ErrReader(broken), "", ""); !errors.Is(err, broken) {
		t.Errorf("a failed read gave %v", err)
	}
}
