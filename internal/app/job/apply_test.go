package job

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
)

type env map[string]string

// apply runs Apply on a command like extract, and returns the flags that ended up set.
func apply(t *testing.T, text string, variables env, args ...string) (string, *File, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("job.yaml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	flags := pflag.NewFlagSet("extract", pflag.ContinueOnError)
	for _, name := range []string{"config", "label", "user-data", "transform", "selector", "css", "xpath"} {
		flags.String(name, "", "")
	}
	for _, name := range []string{"selector", "css", "xpath"} {
		flags.Lookup(name).Annotations = map[string][]string{Exclusive: {"selector"}}
	}
	flags.StringP("output", "o", "", "")
	flags.Int("limit", 0, "")
	flags.Bool("scroll", false, "")
	flags.Duration("timeout", 0, "")
	flags.StringArray("include", nil, "")
	flags.StringArray("header", nil, "")
	flags.StringSlice("skip-extensions", []string{"zip"}, "")
	flags.Func("proxy", "", func(value string) error { return errors.New("bad proxy " + value) })
	if variables["YOINK_CONFIG"] == "" {
		args = append([]string{"--config=job.yaml"}, args...)
	}
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	known := func(key string) bool { return key == "max-pages" || flags.Lookup(key) != nil }
	file, err := Apply(flags, known, func(name string) (string, bool) { value, ok := variables[name]; return value, ok })
	var set []string
	flags.VisitAll(func(flag *pflag.Flag) {
		value := flag.Value.String()
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			value = strings.Join(list.GetSlice(), "|")
		}
		if flag.Changed && flag.Name != "config" {
			set = append(set, flag.Name+"="+value)
		}
	})
	return strings.Join(set, " "), file, err
}

func TestSources(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String("label: é\r\n")
	for _, c := range []struct {
		name, file string
		env        env
		args, want string
	}{
		{"flag, then variable, then file", "limit: 1\nlabel: file\noutput: file", env{"YOINK_LIMIT": "2", "YOINK_LABEL": "env"}, "--limit=3", "label=env limit=3 output=file"},
		{"empty variable", "label: file", env{"YOINK_LABEL": ""}, "", "label=file"},
		{"file from a variable", "limit: 1", env{"YOINK_CONFIG": "job.yaml"}, "", "limit=1"},
		{"underscores", "skip_extensions: pdf,png", nil, "", "skip-extensions=pdf|png"},
		{"another command's key", "max-pages: [not, checked]", nil, "", ""},
		{"list", "include: ['*/p/*', 'a,b']", nil, "", "include=*/p/*|a,b"},
		{"block as a list", "include: |\n  */p/*\n  b\n", nil, "", "include=*/p/*|b"},
		{"empty list", "skip-extensions: []", nil, "", "skip-extensions="},
		{"variable replaces a list", "include: [a]", env{"YOINK_INCLUDE": "b,c\r\n\nd\n"}, "", "include=b,c|d"},
		{"flag replaces a list", "include: [a]", env{"YOINK_INCLUDE": "b"}, "--include=c", "include=c"},
		{"header map", "header: {X_A: 1, X-B: [2, 3]}", nil, "", "header=X_A: 1|X-B: 2|X-B: 3"},
		{"header list", "header:\n- X-A: 1\n- 'X-B: 2'", nil, "", "header=X-A: 1|X-B: 2"},
		{"flag hides the others", "css: a", env{"YOINK_SELECTOR": "b"}, "--xpath=//c", "xpath=//c"},
		{"variable hides the others", "css: a", env{"YOINK_XPATH": "//b"}, "", "xpath=//b"},
		{"values as written", "label: 1.10\nscroll: yes\ntimeout: 90s", nil, "", "label=1.10 scroll=true timeout=1m30s"},
		{"comment after a selector", "css: a # links", nil, "", "css=a"},
		{"user-data as JSON", `user-data: '{"a": 1}'`, nil, "", `user-data={"a": 1}`},
		{
			"user-data as YAML", `user-data: {z: 123456789012345678901234567890, a: [1.10, "7", 0x10, .5, true, ~, <&>, 2025-01-02], b_c: {}}`, nil, "",
			`user-data={"z":123456789012345678901234567890,"a":[1.10,"7",16,0.5,true,null,"<&>","2025-01-02"],"b_c":{}}`,
		},
		{"anchors", "x-base: &base {limit: 1, label: base}\n<<: *base\nlabel: &l own\noutput: *l", nil, "", "label=own limit=1 output=own"},
		{"empty file", "", nil, "", ""},
		{"only comments", "---\n# nothing\n", nil, "", ""},
		{"BOM and CRLF", "\uFEFFlabel: a\r\nlimit: 2\r\n", nil, "", "label=a limit=2"},
		{"UTF-16", utf16, nil, "", "label=é"},
		{"JSON", "{\n\t\"limit\": 2\n}", nil, "", "limit=2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, file, err := apply(t, c.file, c.env, strings.Fields(c.args)...)
			if got != c.want || err != nil || file == nil {
				t.Errorf("got %q, %v, %v; want %q", got, file, err, c.want)
			}
		})
	}
}

func TestTargets(t *testing.T) {
	for variable, want := range map[string][]string{"": {"a", "b"}, "c\nd": {"c", "d"}} {
		if _, file, err := apply(t, "targets: [a, b]", env{"YOINK_TARGETS": variable}); err != nil || !slices.Equal(file.Targets, want) {
			t.Errorf("got %v, %v; want %v", file, err, want)
		}
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestFileErrors(t *testing.T) {
	bomb := "x-0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("x-%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"label: a\nlimt: 2":                     `job.yaml, line 2: unknown key "limt": did you mean "limit"?`,
		"max_page: 2":                           `did you mean "max-pages"?`,
		"o: file":                               `did you mean "output"?`,
		"--limit: 2":                            `did you mean "limit"?`,
		"urls: [a]":                             `did you mean "targets"?`,
		"follow: []":                            "belongs in a route",
		"banana: 1":                             "the keys are targets, routes, fields, login and the flags",
		"user-data: {}\n\nuser_data: {}":        `line 3: duplicate key "user_data": it is already on line 1`,
		"limit: many":                           `line 1: limit cannot be "many": write a whole number`,
		"timeout: 30":                           "such as 30s",
		"scroll: maybe":                         "write true or false",
		"proxy: hunter2":                        "line 1: the value of proxy is not valid",
		"label: a\nheader: X-Key: hunter2":      `line 2: a value that contains ": " needs quotes`,
		"css: a\nxpath: //a":                    "line 2: css and xpath are both set",
		"css: #main":                            "css has no value",
		"css: nav #menu a":                      `YAML reads "#menu a" as a comment`,
		"css: [href]":                           "put quotes around a value that starts with [",
		"label: !x":                             "starts with !",
		"label: a\ninclude:\n  - */p/*":         "line 3: a value that starts with * needs quotes",
		"include: [a, *.pdf]":                   "line 1: a value that starts with * needs quotes",
		"label: a\ninclude: *shop":              "line 2: a value that starts with * needs quotes",
		"include: *shop*":                       "line 1: a value that starts with * needs quotes",
		"transform: @hook.js":                   "line 1: a value that starts with @",
		`include: "re:\d+"`:                     "use single quotes",
		"include:\n\t- a":                       "line 2: YAML does not allow tabs",
		"label: a\n  b: [\n":                    "job.yaml, near line 2",
		"label: caf\xe9 noir":                   "save it as UTF-8",
		"```yaml\nlimit: 1\n```":                "line 1: this is a Markdown fence",
		"limit: 1\nlabel:\u00a0a\ncss: b":       "line 2: this line has a no-break space",
		"- a":                                   `takes lines of the form "key: value"`,
		"limit:2":                               "with a space after the colon",
		"limit: 1\n---\nlimit: 2":               "line 2: a second YAML document",
		"config: other.yaml":                    "cannot name another",
		"user-data: shop":                       "write JSON",
		"user-data: {a: .inf}":                  "JSON has no .inf",
		"user-data: {zip: 01234}":               "01234 could be text",
		"user-data: &a [*a]":                    "too large or too deep",
		"x-a: &a {<<: *a}\n<<: *a":              "too large or too deep",
		bomb + "user-data: *a40":                "too large",
		strings.Repeat("#", maxFileSize) + "\n": "too large for a job file",
	} {
		_, _, err := apply(t, text, nil)
		wantError(t, err, want)
	}
}

func TestOtherErrors(t *testing.T) {
	_, _, err := apply(t, "", env{"YOINK_LIMIT": "x"})
	wantError(t, err, `YOINK_LIMIT: limit cannot be "x"`)
	_, _, err = apply(t, "", env{"YOINK_PROXY": "hunter2"})
	wantError(t, err, "YOINK_PROXY: the value of proxy is not valid")
	_, _, err = apply(t, "", env{"YOINK_CSS": "a", "YOINK_XPATH": "//a"})
	wantError(t, err, "YOINK_XPATH: css and xpath are both set")
	_, _, err = apply(t, "", nil, "--config", filepath.Join("no", "such.yaml"))
	wantError(t, err, "--config: open no")
}
