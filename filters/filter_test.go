package filters

import (
	"strings"
	"testing"
)

func TestReasonsInOrder(t *testing.T) {
	f, err := FromConfig(Config{
		Include:        []string{"*/blog/*", "*/docs/*"},
		Exclude:        []string{"*/private/*", `^.*\?draft=1$`},
		SkipExtensions: []string{".pdf", " tar.gz"},
		AllowedDomains: []string{"Example.com"},
	})
	if err != nil {
		t.Fatal(err)
	}
	for url, want := range map[string]string{
		site + "/blog/a?b.pdf":            "",
		site + "/blog/apdf":               "",
		site + "/blog/private/x":          "exclude",
		site + "/blog/p?draft=1":          "exclude",
		site + "/private/x":               "include",
		site + "/m.PDF?v=2":               "extension",
		site + "/docs/a.tar.gz#top":       "extension",
		"https://other-example.com/a.pdf": "domain",
	} {
		if got := Reason(f, url); got != want || f.ShouldCrawl(url) != (want == "") {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
}

func TestDomainFilter(t *testing.T) {
	domains := []string{".Example.com.", "bücher.example", "[0::1]", "10.0.0.1"}
	checked, err := FromConfig(Config{AllowedDomains: domains})
	if err != nil {
		t.Fatal(err)
	}
	for url, want := range map[string]bool{
		"https://blog.EXAMPLE.com:8443/x": true, "https://example.com./": true, "http://www.xn--bcher-kva.example/": true,
		"http://Bücher.example": true, "http://[::1]:81/": true, "http://10.0.0.1/": true, "http://110.0.0.1/": false,
		"https://example.com.test/": false, "https://example.com@other.test/": false, "example.com": false,
	} {
		if (DomainFilter{domains}).ShouldCrawl(url) != want || checked.ShouldCrawl(url) != want {
			t.Errorf("%s: want %v", url, want)
		}
	}
}

func TestConfigErrorsSayWhatToWrite(t *testing.T) {
	for _, domain := range []string{"https://shop.test/a", "shop.test:8080", "*.shop.test", "shop.test/", "https://u:secret@shop.test"} {
		_, err := FromConfig(Config{AllowedDomains: []string{domain}})
		if err == nil || !strings.Contains(err.Error(), "write shop.test,") || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", domain, err)
		}
	}
	for want, c := range map[string]Config{
		"skip-extensions": {SkipExtensions: []string{"*.pdf"}},
		"allowed-domains": {AllowedDomains: []string{""}},
		"exclude":         {Exclude: []string{"^("}},
	} {
		if _, err := FromConfig(c); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
}

type overriding struct {
	URLFilter
	answer bool
	calls  int
}

func (o *overriding) ShouldCrawl(string) bool {
	o.calls++
	return o.answer
}

type wrapped struct{ CombinedFilter }

func TestShouldCrawlDecidesAndIsAskedOnce(t *testing.T) {
	own := &overriding{URLFilter: URLFilter{SkipExtensions: []string{"pdf"}}}
	for _, f := range []Filter{own, CombinedFilter{Domain: own}, &CombinedFilter{URL: own}, wrapped{CombinedFilter{URL: own}}} {
		for _, c := range []struct {
			answer     bool
			path, want string
		}{{true, "/a.pdf", ""}, {false, "/a.pdf", "extension"}, {false, "/a", "filter"}} {
			own.answer, own.calls = c.answer, 0
			if got := Reason(f, site+c.path); got != c.want || own.calls != 1 {
				t.Errorf("%T, %+v: got %q after %d calls", f, c, got, own.calls)
			}
		}
	}
}

func TestUnsetFiltersPassAll(t *testing.T) {
	for _, f := range []Filter{nil, Func(nil), (*URLFilter)(nil), (*CombinedFilter)(nil), URLFilter{}, DomainFilter{}} {
		if Reason(f, site) != "" || !(CombinedFilter{f, f}).ShouldCrawl(site) {
			t.Errorf("%T refused", f)
		}
	}
}

func TestStrategies(t *testing.T) {
	links := []string{
		"https://www.shop.co.uk/1", "http://www.shop.co.uk/2", "https://www.shop.co.uk:8443/3",
		"https://blog.shop.co.uk/4", "https://other.co.uk/5", "https://www.shop.co.uk@other.example/6",
	}
	for s, allowed := range map[Strategy]int{"": 3, SameOrigin: 1, SameHostname: 3, SameDomain: 4, All: 6, "unknown": 0} {
		for i, link := range links {
			if s.Allows("https://WWW.shop.co.uk:443", link) != (i < allowed) {
				t.Errorf("%q is wrong on %s", s, link)
			}
		}
	}
	for page, link := range map[string]string{"https://a.github.io/": "https://b.github.io/", "http://10.0.0.1/": "http://11.0.0.1/", "": ""} {
		if SameDomain.Allows(page, link) {
			t.Errorf("%q allows %q", page, link)
		}
	}
	if _, err := ParseStrategy("same"); err == nil || !strings.Contains(err.Error(), "same-hostname") {
		t.Errorf("got %v", err)
	}
}
