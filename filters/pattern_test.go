package filters

import (
	"reflect"
	"strings"
	"testing"
)

const site = "https://example.com"

func mustParse(t *testing.T, source string) Pattern {
	t.Helper()
	p, err := Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

var (
	paths  = []string{"/p/1", "/p/22", "/p/a/b", "/q?/{x,y}", `/x?a\b$`}
	shapes = map[string][]int{
		"/p/2":                          {1},
		"*/p/?":                         {0},
		"*/p/[!a]*":                     {0, 1},
		"*/p/[a-z0-1]*":                 {0, 2},
		"*/{x,y}":                       {3},
		`*a\b$`:                         {4},
		site + "/p/[0-9]+$":             {0, 1},
		site + "/p/[0-9]":               {0, 1},
		`.*/p/\d{1,2}$`:                 {0, 1},
		`^.*\?a|/p/`:                    {4},
		"/p/[0-9]":                      nil,
		"re:/p/[0-9]":                   {0, 1},
		`re:\Q?/{`:                      {3},
		"glob:" + site + "/p/*":         {0, 1},
		"glob:" + site + "/p/**":        {0, 1, 2},
		"glob:" + site + "/**/p/{1,22}": {0, 1},
		`glob:**/\{x,y\}`:               {3},
		"glob:**/a[!x]b":                {},
	}
)

func TestPatternShapes(t *testing.T) {
	for source, want := range shapes {
		p, got := mustParse(t, source), []int{}
		for i, path := range paths {
			if p.Match(site + path) {
				got = append(got, i)
			}
		}
		if !reflect.DeepEqual(got, append([]int{}, want...)) || p.String() != source {
			t.Errorf("%s matched %v, want %v", p, got, want)
		}
	}
}

func TestRegexpIsAnchoredAtTheStartOnly(t *testing.T) {
	for expr, want := range map[string]bool{"https://.*/p": true, "/p": false, "x|/p": false, "(?i)HTTPS": true, "re:https": false} {
		p, err := Regexp(expr)
		if err != nil || p.Match(site+"/p/1") != want {
			t.Errorf("%s: want %v; error %v", expr, want, err)
		}
	}
	if _, err := Regexp("*/p/*"); err == nil {
		t.Error("a glob was accepted")
	}
}

func TestBadPatterns(t *testing.T) {
	for source, want := range map[string]string{
		"": "empty", "re:": "empty", "^(a": "^(a", "^a)(b": "unexpected )", "^(?!.*x)": "exclude", "re:(?<=a)b": "exclude",
		"glob:{a": "unclosed", "*[z-a]": "backwards", "*[a-\U0010ffff]": "ASCII",
	} {
		if _, err := Parse(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", source, err, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for source, want := range map[string]string{
		"/admin/*":                 "*/admin/*",
		"example.com/*":            "*example.com/*",
		`\.pdf$`:                   `re:\.pdf$`,
		"?utm":                     "*[?]utm*",
		"/p/[0-9]":                 "re:/p/[0-9]",
		"^/admin":                  "re:/admin",
		"re:^/admin":               "re:/admin",
		`^https://a\.test$`:        `^https://a\.test/$`,
		"glob:*/p/*":               "glob:**/p/*",
		"glob:*.pdf":               "glob:**/*.pdf",
		"glob:" + site:             "glob:" + site + "/**",
		"/café au":                 "/caf%C3%A9%20au",
		"https://Bücher.example/*": "https://xn--bcher-kva.example/*",
	} {
		if got := mustParse(t, source).Warning(); !strings.HasSuffix(got, "write `"+want+"`") {
			t.Errorf("%s: got %q, want %s", source, got, want)
		}
	}
	for _, source := range []string{"*", "/admin/", "*.pdf", "http*", "?ttp*", `^.*\?draft=1$`, "glob:*://*/*", `re:\bx\b`, "^(?i)HTTP"} {
		if got := mustParse(t, source).Warning(); got != "" {
			t.Error(got)
		}
	}
}

func FuzzPattern(f *testing.F) {
	for source := range shapes {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		p, err := Parse(source)
		if err != nil || len(source) > 100 {
			return
		}
		warning := p.Warning()
		for _, path := range paths {
			if p.Match(site+path) && warning != "" {
				t.Fatalf("matches %s, yet: %s", path, warning)
			}
		}
	})
}
