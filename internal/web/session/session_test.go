package session

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const txtLine = "example.com\tFALSE\t/\tFALSE\t0\tsid\ts3"

func sid(edit func(*Cookie)) Cookie {
	c := Cookie{Name: "sid", Value: "s3", Domain: "example.com", Path: "/", Expires: -1}
	if edit != nil {
		edit(&c)
	}
	return c
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func withFields(fields string) string {
	return `[{"name": "sid", "value": "s3", ` + fields + `}]`
}

var files = map[string]Cookie{
	"# Netscape HTTP Cookie File\r\n\r\n" + txtLine + "\r\n":   sid(nil),
	"\ufeff# old Mac\r" + txtLine + "\r":                       sid(nil),
	utf16(txtLine + "\r\n"):                                    sid(nil),
	"#HttpOnly_" + txtLine:                                     sid(func(c *Cookie) { c.HTTPOnly = true }),
	"Example.com:8080\tfalse\t/\tfalse\t\tsid\ts3":             sid(nil),
	"example.com  FALSE  /  FALSE  0  sid  a b":                sid(func(c *Cookie) { c.Value = "a b" }),
	"example.com\tFALSE\t/\tFALSE\t0\tsid":                     sid(func(c *Cookie) { c.Value = "" }),
	"example.com\tTRUE\t/\tTRUE\t2000000000\tsid\ts3":          sid(func(c *Cookie) { c.Domain, c.Secure, c.Expires = ".example.com", true, 2e9 }),
	"127.0.0.1\tTRUE\t/\tFALSE\t0\tsid\ts3":                    sid(func(c *Cookie) { c.Domain = "127.0.0.1" }),
	"example.com\tFALSE\t/\tFALSE\t13644473600000000\tsid\ts3": sid(func(c *Cookie) { c.Expires = 2e9 }),

	withFields(`"url": "https://example.com/a", "sameSite": null`):               sid(nil),
	withFields(`"domain": "example.com", "sameSite": "unspecified"`):             sid(nil),
	withFields(`"domain": "example.com", "hostOnly": false`):                     sid(func(c *Cookie) { c.Domain = ".example.com" }),
	withFields(`"domain": ".bücher.example", "sameSite": "no_restriction"`):      sid(func(c *Cookie) { c.Domain, c.SameSite = ".xn--bcher-kva.example", "None" }),
	withFields(`"domain": "example.com", "expirationDate": 4102444800.5`):        sid(func(c *Cookie) { c.Expires = 4102444800.5 }),
	withFields(`"domain": "example.com", "expiry": 2000000000000`):               sid(func(c *Cookie) { c.Expires = 2e9 }),
	withFields(`"domain": "example.com", "expires": "2033-05-18T03:33:20.000Z"`): sid(func(c *Cookie) { c.Expires = 2e9 }),
	withFields(`"domain": "example.com", "expires": 5, "session": true`):         sid(nil),

	`{"url": "x", "cookies": ` + withFields(`"Domain": "example.com"`) + `}`:                                                     sid(nil),
	`{"name": "sid", "value": "s3", "domain": "example.com"}`:                                                                    sid(nil),
	`[{"Host raw": "http://example.com/", "Name raw": "sid", "Content raw": "s3", "Expires raw": "0", "Expires": "At the end"}]`: sid(nil),
}

func TestParse(t *testing.T) {
	for file, want := range files {
		got, err := Parse(strings.NewReader(file))
		if err != nil || !reflect.DeepEqual(got.Cookies, []Cookie{want}) {
			t.Errorf("%q:\n got %+v, %v\nwant %+v", file, got.Cookies, err, want)
		}
	}
}

func TestErrorsNameTheLineAndHideValues(t *testing.T) {
	for file, want := range map[string]string{
		" \n":                  "empty",
		"\nCookie: sid=secret": "line 2: want a cookies.txt line",
		txtLine + "\na\tTRUE\t/\tTRUE\tsecret\tb\t":   "line 2: the fifth field",
		"[\n{\"value\": secret}]":                     "line 2: the JSON is broken",
		"[\n\n\"secret\"]":                            "line 3: want a cookie",
		`{"sid": "secret"}`:                           "line 1: want a list of cookies",
		`{"cookies": "secret"}`:                       "line 1: want a list",
		"{\"origins\": [\n{\"origin\": \"secret\"}]}": `line 2: "origin"`,
		"[{\"name\": \"a\", \"domain\": \"b\"},\n {\"name\": \"a\", \"value\": \"secret\"}]": "line 2: the cookie's domain",
	} {
		_, err := Parse(strings.NewReader(file))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}

func TestWriteFileReplacesAndRoundTrips(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.json")
	if err := os.WriteFile(path, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	want := State{
		Cookies: []Cookie{sid(func(c *Cookie) { c.SameSite, c.HTTPOnly = "Strict", true })},
		Origins: []Origin{{Origin: "https://example.com", LocalStorage: []Item{{"token", "t1"}}}},
	}
	if err := want.WriteFile(path); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	if got, err := Parse(strings.NewReader(string(data))); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("left %v", entries)
	}
}

func FuzzParse(f *testing.F) {
	for file := range files {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		state, err := Parse(strings.NewReader(file))
		if err != nil {
			return
		}
		for _, c := range state.Cookies {
			inRange := c.Expires == -1 || c.Expires > 0 && c.Expires <= lastExpiry
			if c.Domain == "" || !strings.HasPrefix(c.Path, "/") || !inRange || strings.ContainsAny(c.Name+c.Value, "\r\n\x00") {
				t.Fatalf("accepted %+v", c)
			}
		}
	})
}
