package firecrawl

import "testing"

func TestACrawlsScope(t *testing.T) {
	const site = "https://www.a.example"
	for _, c := range []struct {
		request             CrawlRequest
		start, landed, link string
		want                bool
	}{
		{CrawlRequest{}, "/docs", "", site + "/docs/a", true},
		{CrawlRequest{}, "/docs/", "", site + "/docs", true},
		{CrawlRequest{}, "/docs", "", site + "/docs-old", false},
		{CrawlRequest{}, "/docs/index.html", "", site + "/docs/b.html", true},
		{CrawlRequest{}, "/v1.2", "", site + "/blog", false},
		{CrawlRequest{}, "/docs", "https://b.example/v2/", "https://b.example/v2/a", true},
		{CrawlRequest{CrawlEntireDomain: true}, "/docs", "", site + "/blog", true},
		{CrawlRequest{}, "/", "", "https://shop.a.example/", false},
		{CrawlRequest{AllowSubdomains: true}, "/", "", "https://shop.a.example/", true},
		{CrawlRequest{AllowExternalLinks: true}, "/docs", "", "https://b.example/x", true},
		{CrawlRequest{AllowExternalLinks: true}, "/docs", "", site + "/blog", false},
		{CrawlRequest{IncludePaths: []string{"^/p/"}}, "/", "", site + "/p/1", true},
		{CrawlRequest{IncludePaths: []string{"^/p/"}}, "/", "", site + "/q/p/1", false},
		{CrawlRequest{ExcludePaths: []string{"draft"}}, "/", "", site + "/p?draft", true},
		{CrawlRequest{ExcludePaths: []string{"draft"}, RegexOnFullURL: true}, "/", "", site + "/p?draft", false},
	} {
		if s, err := newScope(c.request, site+c.start, c.landed); err != nil || s.ShouldCrawl(c.link) != c.want {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
