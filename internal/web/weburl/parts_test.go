package weburl

import "testing"

func TestHostnameOriginAndSite(t *testing.T) {
	for url, want := range map[string][3]string{
		"https://www.shop.co.uk:8443/a":     {"www.shop.co.uk", "https://www.shop.co.uk:8443", "shop.co.uk"},
		"HTTPS://u:p@Shop.Example:443":      {"shop.example", "https://shop.example", "shop.example"},
		"https://shop.co.uk@other.example/": {"other.example", "https://other.example", "other.example"},
		"https://a.github.io?x":             {"a.github.io", "https://a.github.io", "a.github.io"},
		"https://www.example.com./":         {"www.example.com.", "https://www.example.com.", "example.com"},
		"http://10.0.0.1/":                  {"10.0.0.1", "http://10.0.0.1", "10.0.0.1"},
		"http://[::1]:81/":                  {"::1", "http://[::1]:81", "::1"},
		"http://localhost:81/":              {"localhost", "http://localhost:81", "localhost"},
		"mailto:ann@example.com":            {},
		"":                                  {},
	} {
		if got := [3]string{Hostname(url), Origin(url), Site(url)}; got != want {
			t.Errorf("%q: got %q, want %q", url, got, want)
		}
	}
}

func TestSplit(t *testing.T) {
	got := Split("https://u:p@example.com:81/a:b@c?d/?#e?#")
	if want := (Parts{"https", "u:p", "example.com:81", "/a:b@c", "?d/?", "#e?#"}); got != want {
		t.Errorf("got %+v", got)
	}
}
