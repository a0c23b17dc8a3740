package hook

import (
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/yoink-browser/yoink/extract"
)

func request(userData string) *extract.Request {
	r, _ := extract.NewRequest("https://example.com/a?b=1&c")
	if r.Label = "old"; userData != "" {
		r.UserData = json.RawMessage(userData)
	}
	return r
}

func transform(source string, r *extract.Request) error {
	h, err := Compile(source, nil)
	if err != nil {
		return err
	}
	return h.Transform(r)
}

func TestWaysToWriteTheFunction(t *testing.T) {
	const body = "{ r.label = 'new'; return r }"
	for _, source := range []string{
		"r => ({...r, label: 'new'})",
		"\ufeff// note\r\n(r) => " + body + ";; // end\r\n",
		"function (r) " + body,
		"/* note */ async function(r) " + body + ";",
		"const same = [].map(\nfunction (x) { return x })\nfunction (r) " + body,
		"function helper() {}\nfunction last(r) " + body,
		"const helper = () => 1, last = r => " + body + "\nconst n = 1",
		"function transform(r) " + body + "\nfunction helper() {}",
		"const transform = r => " + body + "\nfunction helper() {}",
		"let helper; helper = () => 1; function last(r) " + body,
		"const n = 1\nexport default function (r) " + body + "\nfunction helper() {}",
		"export const n = 1; export async function transform(r) " + body,
		"function transform(r) " + body + "\nexport { transform }",
		"'use strict'; module.exports = r => " + body + "\nfunction helper() {}",
		"exports.transform = r => " + body + "\nfunction helper() {}",
		"async r => ({label: await Promise.resolve('new')})",
		"r => " + body + "\n//# sourceMappingURL=missing.js.map",
	} {
		r := request("")
		if err := transform(source, r); err != nil || r.Label != "new" || r.URL != request("").URL || r.UserData != nil {
			t.Errorf("%q: got %+v, %v", source, r, err)
		}
	}
}

func TestResults(t *testing.T) {
	r := request("")
	if err := transform("r => 'skip'", r); !errors.Is(err, extract.Skip) {
		t.Errorf("got %v", err)
	}
	if err := transform("r => { r.label = 'new'; return 'unchanged' }", r); err != nil || r.Label != "old" {
		t.Errorf("got %+v, %v", r, err)
	}
	r.Headers.Set("X-N", "1")
	err := transform("r => ({url: new URL('/b', r.url), label: null, headers: {...r.headers, 'x-n': 2, no: undefined}})", r)
	if err != nil || r.URL != "https://example.com/b" || r.Label != "" || len(r.Headers) != 1 || r.Headers.Get("X-N") != "2" {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestUserDataStaysExact(t *testing.T) {
	for _, c := range []struct{ before, edit, after string }{
		{``, `d.n = 1`, `{"n":1}`},
		{`{"b": 1.50, "1": 1e400}`, ``, `{"b": 1.50, "1": 1e400}`},
		{`{"id":9007199254740993,"n":0}`, `d.n++`, `{"id":9007199254740993,"n":1}`},
		{`[-12345678901234567890,"\" 9007199254740993"]`, `d.reverse()`, `["\" 9007199254740993",-12345678901234567890]`},
		{`[9007199254740993]`, `d.push("/" + d[0], JSON.stringify(d))`, `[9007199254740993,"/9007199254740993","[9007199254740993]"]`},
		{`{}`, `r.user_data = null`, ``},
	} {
		r := request(c.before)
		if err := transform("r => { const d = r.user_data; "+c.edit+"; return r }", r); err != nil || string(r.UserData) != c.after {
			t.Errorf("%+v: got %s, %v", c, r.UserData, err)
		}
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"r =>":                                "SyntaxError",
		"function (r) {\n\n r. }":             "line 3",
		"":                                    "no function",
		"'skip'":                              "no function",
		"r => {\n throw new Error('boom') }":  "Error: boom (line 2)",
		"async r => { throw 'boom' }":         "boom",
		"r => { throw Object.create(null) }":  "cannot be printed",
		"r => new Promise(() => {})":          "never settled",
		"r => {}":                             `returned undefined; it must return the request, "skip" or "unchanged"`,
		"r => new URL(r.url)":                 "returned a URL",
		"r => [r]":                            "returned an array",
		"r => ({...r, url: undefined})":       "url is empty",
		"r => ({...r, payload: {}})":          "JSON.stringify",
		"r => ({...r, label: 1})":             "label is a value of type number",
		"r => ({...r, headers: new Map()})":   "must be an object",
		"r => ({...r, headers: {a: {}}})":     "header a",
		"r => ({...r, userData: 1})":          "write user_data",
		"r => ({...r, uniqueKey: 'k'})":       "write unique_key",
		"r => ({...r, depth: 1})":             "the fields are url,",
		"r => (r.user_data.a = r, r)":         "circular",
		"function f(r) { return f(r).label }": "recursion",
	} {
		if err := transform(source, request("")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", source, err, want)
		}
	}
}

func TestEndlessScriptsAreStopped(t *testing.T) {
	var wg sync.WaitGroup
	wg.Go(func() {
		if _, err := Compile("for (;;);", nil); err == nil || !strings.Contains(err.Error(), "over 1s") {
			t.Errorf("got %v", err)
		}
	})
	for _, endless := range []string{"try { for (;;); } catch {}", "await 0; for (;;);", "/^(?=a)(a+)+$/.test('a'.repeat(60) + '!')"} {
		wg.Go(func() {
			h, err := Compile("let n = 0; async r => { if (!n++) { "+endless+" } return r }", nil)
			if err != nil {
				t.Error(err)
				return
			}
			if err := h.Transform(request("")); err == nil || !strings.Contains(err.Error(), "over 1s") {
				t.Errorf("%s: got %v", endless, err)
			}
			if err := h.Transform(request("")); err != nil {
				t.Errorf("%s: the next call got %v", endless, err)
			}
		})
	}
	wg.Wait()
}

func TestConcurrentCallsShareState(t *testing.T) {
	var log strings.Builder
	h, err := Compile("let n = 0; r => { if (++n == 40) console.log('n', {n}, null, [new URL(r.url)]); return r }", &log)
	if err != nil {
		t.Fatal(err)
	}
	var wg sync.WaitGroup
	for range 40 {
		wg.Go(func() {
			if err := h.Transform(request("")); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if want := `n {"n":40} null ["https://example.com/a?b=1&c"]` + "\n"; log.String() != want {
		t.Errorf("got %q", log.String())
	}
}

func BenchmarkTransform(b *testing.B) {
	h, err := Compile("r => ({...r, label: 'new'})", nil)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if err := h.Transform(request("")); err != nil {
			b.Fatal(err)
		}
	}
}
