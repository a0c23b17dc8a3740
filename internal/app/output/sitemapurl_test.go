package output

import (
	"regexp"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
)

func TestASitemapHasValidAddressesOfOneHost(t *testing.T) {
	var out strings.Builder
	sitemap, err := NewSitemap(&out, SitemapOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for depth, url := range []string{"http://a/", "http://a/100%/a|b?tag[]={x}&q=%C3%A9", "https://a/1", "http://b/1", "http://b/2", "http://b/3"} {
		if err := sitemap.Write(&crawl.Record{URL: url, FinalURL: url, StatusCode: 200, Title: url, Depth: depth}); err != nil {
			t.Fatal(err)
		}
	}
	err = sitemap.Close()
	got := strings.Join(regexp.MustCompile(`<loc>[^<]*`).FindAllString(out.String(), -1), "")
	if err != nil || got != "<loc>http://a:80/<loc>http://a/100%25/a%7Cb?tag%5B%5D=%7Bx%7D&amp;q=%C3%A9" {
		t.Errorf("got %s, %v", got, err)
	}
}
