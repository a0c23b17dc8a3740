package robots

import (
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	agent = "Yoink-Browser/1.0"
	all   = "User-agent: *\n"
)

func TestAllows(t *testing.T) {
	for name, c := range map[string]struct{ body, allowed, denied string }{
		"empty":           {"", "/", ""},
		"no group":        {"Disallow: /", "/a", ""},
		"empty rule":      {all + "Disallow:", "/a", ""},
		"everything":      {all + "Disallow: /", "/robots.txt", "/ /a ?a"},
		"longest wins":    {all + "Allow: /a\nDisallow: /a/b\nAllow: /a/b/c$", "/a /a/b/c /a/b/c#d", "/a/b /a/b/cd /a/b/c?d"},
		"allow wins ties": {all + "Disallow: /a\nAllow: /a\nDisallow: /*c\nAllow: /bc", "/a /bc", "/dc"},
		"wildcards":       {all + "Disallow: *.gif$\nDisallow: /a*b*b$\nDisallow: /*?s=", "/a.gifs /ab /x?t&s=", "/x.gif.gif /abb /abcbb /x?s=1"},
		"case":            {"USER-AGENT : YOINK-browser\n\tDISALLOW:/A # note", "/a", "/A"},
		"BOM and CR":      {"\ufeffUser-agent: *\rDisallow: /a\r\nDisallow: /b\r", "/c", "/a /b"},
		"own group":       {all + "Disallow: /\nUser-agent: yoink-browser\nDisallow:", "/a", ""},
		"own empty group": {all + "Disallow: /\nUser-agent: yoink-browser", "/a", ""},
		"other agents":    {"User-agent: yoink\nUser-agent: yoink-browser2\nDisallow: /", "/a", ""},
		"merged groups":   {all + "Disallow: /a\nUser-agent: x\nDisallow: /b\n" + all + "\nUser-agent: y\nDisallow: /c", "/b", "/a /c"},
		"other records":   {all + "Sitemap: /s\nCrawl-delay: 1\nUser-agent: x\nDisallow: /a", "/b", "/a"},
		"escapes":         {all + "Disallow: /ツ\nDisallow: /%62az\nDisallow: /a%2fb\nDisallow: /c d|", "/a/b", "/%e3%83%84 /baz /b%61z /a%2Fb /c%20d%7C"},
		"literal signs":   {all + "Disallow: /a%2A\nDisallow: /b%24\nDisallow: /c$d", "/ax /b /c", "/a* /b$ /c$d"},
		"URL in a query":  {all + "Disallow: /a?u=https://b\nDisallow: /*/c", "/d?u=%2Fc", "/a?u=https%3A%2F%2Fb /a?u=https://b"},
		"many stars":      {all + "Disallow: /" + strings.Repeat("*a", 500) + "b", "/" + strings.Repeat("a", 2000), ""},
		"past the limit":  {all + "Disallow: /a\n#" + strings.Repeat("x", MaxSize-len(all)-26) + "\nDisallow: /bcd\n", "/b /bcd", "/a"},
	} {
		rules := Parse([]byte(c.body), agent)
		for want, paths := range map[bool]string{true: c.allowed, false: c.denied} {
			for _, path := range strings.Fields(paths) {
				if rules.Allows("https://example.com"+path) != want {
					t.Errorf("%s: %s: want %v", name, path, want)
				}
			}
		}
	}
}

func TestDelay(t *testing.T) {
	for body, want := range map[string]time.Duration{
		all + "Disallow: /a\nCrawl-delay: 0.5":                  500 * time.Millisecond,
		all + "Crawl-delay: 1\nUser-agent: x\nCrawl-delay: 60":  time.Second,
		"User-agent: x\nCrawl-delay: 60\n" + all:                0,
		all + "Crawl-delay: 9\nUser-agent: yoink-browser":       0,
		all + "Crawl-delay: NaN\nCrawl-delay: -1\nCrawl-delay:": 0,
		all + "Crawl-delay: 1e30":                               maxDelay,
	} {
		if got := Parse([]byte(body), agent).Delay(); got != want {
			t.Errorf("%q: got %v", body, got)
		}
	}
}

func TestSitemaps(t *testing.T) {
	got := Parse([]byte("Sitemap: https://a.test/1\nUser-agent: x\nSITEMAP:/2 # note\nSitemap: /2\nSitemap:"), agent).Sitemaps()
	if !slices.Equal(got, []string{"https://a.test/1", "/2"}) {
		t.Errorf("got %q", got)
	}
}
