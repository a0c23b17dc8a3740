package weburl

import (
	"cmp"
	"testing"
)

func TestMask(t *testing.T) {
	for text, want := range map[string]string{
		`Get "http://a:b@h/x": to socks5://c:d@e@i:1`: `Get "http://a:xxxxx@h/x": to socks5://c:xxxxx@i:1`,
		"https://ann@example.com:pw@h/":               "https://ann@example.com:xxxxx@h/",
		"redis://:123@h":                              "redis://:xxxxx@h",
		"postgres://u:a/b#c@h/db":                     "postgres://u:xxxxx@h/db",
		"postgres://h/db?password=pw&sslmode=require": "postgres://h/db?password=xxxxx&sslmode=require",
		"http://h:8080/@ann":                          "",
		"http://[::1]:80/@ann":                        "",
		`["http://h:80","ann@example.com"]`:           "",
		"https://ann@h/a:b@c":                         "",
	} {
		if got := Mask(text); got != cmp.Or(want, text) {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}
