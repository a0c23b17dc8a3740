package weburl

import (
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
)

func TestResolve(t *testing.T) {
	const site = "https://example.com"
	for ref, want := range map[string]string{
		" /a\n/b ":                site + "/a/b",
		`\c\d`:                    site + "/c/d",
		"//EXAMPLE.com:443/e":     site + "/e",
		"../../../f":              site + "/f",
		"?g":                      site + "/x/y?g",
		"#h":                      site + "/x/y?q#h",
		"z":                       site + "/x/z",
		"/50%":                    site + "/50%",
		"/h i/é^|":                site + "/h%20i/%C3%A9%5E|",
		"/j?k=%7e&l=a+b&m":        site + "/j?k=%7e&l=a+b&m",
		"http://bücher.example":   "http://xn--bcher-kva.example/",
		"http://0x7f.1/":          "http://127.0.0.1/",
		"MAILTO:ann@example.com":  "mailto:ann@example.com",
		"http://[bad":             "",
		"http://example.com:1e3/": "",
	} {
		got, err := Resolve(site+"/x/y?q#old", ref)
		if got != want || (err != nil) != (want == "") {
			t.Errorf("Resolve(%q) = %q, %v; want %q", ref, got, err, want)
		}
	}
}

func TestResolveErrors(t *testing.T) {
	if _, err := Resolve("", "/a"); !errors.Is(err, ErrRelative) {
		t.Errorf("no base: %v", err)
	}
	if _, err := Resolve("http://ann:secret@[bad", "/a"); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("bad base: %v", err)
	}
}

func TestBaseIsSafeToShare(t *testing.T) {
	base, err := NewBase("https://example.com/a/b?c=d")
	if err != nil {
		t.Fatal(err)
	}
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			if got, _ := base.Resolve("../é"); got != "https://example.com/%C3%A9" {
				t.Errorf("got %q", got)
			}
		})
	}
	wg.Wait()
}

var bases = []string{"", "https://example.com", "http://u:p@example.com:81/a/b?c/d#e", "https://[::1]//a/", "file:///a/b", "about:blank"}

// checkShortcuts holds the shortcuts to the parser's answers, and reports whether ref took one.
func checkShortcuts(t *testing.T, rawBase, ref string) bool {
	t.Helper()
	base, err := NewBase(rawBase)
	if err != nil {
		return false
	}
	u, err := base.Parse(ref)
	if n, ok := plainOrigin(ref); ok && (err != nil || ref[:n] != u.Scheme()+"://"+u.Host()) {
		t.Fatalf("origin of %q: shortcut %q; parser %v, %v", ref, ref[:n], u, err)
	}
	got, ok := base.resolvePlain(ref)
	if ok && (err != nil || got != u.Href(false)) {
		t.Fatalf("%q against %q: shortcut %q; parser %v, %v", ref, rawBase, got, u, err)
	}
	return ok
}

func TestShortcutsAgreeWithTheParser(t *testing.T) {
	starts := []string{"", "/", "http://", "https://", "https://a.b", "http://1.2.3.4", "https://a.b/"}
	pieces := strings.Fields(`/ / / a a b A . .. %2e %2E % ? # : :80 :443 :81 0 1 0x - xn-- @ é`)
	random := rand.New(rand.NewPCG(1, 2))
	taken := 0
	for range 40_000 {
		ref := starts[random.IntN(len(starts))]
		for range random.IntN(6) {
			if random.IntN(8) == 0 {
				ref += string(rune(random.IntN(128)))
			} else {
				ref += pieces[random.IntN(len(pieces))]
			}
		}
		if checkShortcuts(t, bases[random.IntN(len(bases))], ref) {
			taken++
		}
	}
	if taken < 4000 {
		t.Errorf("only %d references took the shortcut", taken)
	}
}

func FuzzShortcuts(f *testing.F) {
	for _, base := range bases {
		for _, ref := range []string{"/a?b#c", "a/b", "?a", "https://a.example:8/b", "http://10.0.0.1/"} {
			f.Add(base, ref)
		}
	}
	f.Fuzz(func(t *testing.T, base, ref string) { checkShortcuts(t, base, ref) })
}
