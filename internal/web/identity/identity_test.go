package identity

import (
	"net/http"
	"testing"
)

func TestWhereHeadersGo(t *testing.T) {
	id, err := New(Config{Headers: http.Header{"X-Token": {"1"}}, HeaderHosts: []string{"API.example", "cdn.example:8443"}})
	if err != nil {
		t.Fatal(err)
	}
	id.Trust("http://plain.example/a")
	id.Trust("https://secure.example/")
	for url, want := range map[string]bool{
		"http://plain.example/b": true, "https://plain.example/": true, "http://plain.example:81/": false, "http://www.plain.example/": false,
		"https://secure.example/": true, "http://secure.example/": false, "https://secure.example@other.example/": false,
		"https://api.example:9/": true, "https://cdn.example:8443/": true, "https://cdn.example/": false,
	} {
		if got := id.HeadersFor(url).Get("X-Token") != ""; got != want {
			t.Errorf("%s gets the header: %v, want %v", url, got, want)
		}
	}
}

func TestAPasswordBecomesAHeaderForItsOrigin(t *testing.T) {
	id, err := New(Config{})
	if err != nil {
		t.Fatal(err)
	}
	if got := id.Trust("https://ann:p%40ss@a.example/x"); got != "https://a.example/x" {
		t.Errorf("URL = %s", got)
	}
	if user, password, _ := (&http.Request{Header: id.HeadersFor("https://a.example/y")}).BasicAuth(); user != "ann" || password != "p@ss" {
		t.Errorf("login = %s, %s", user, password)
	}
	if got := id.HeadersFor("http://a.example/"); len(got) > 0 {
		t.Errorf("plain HTTP gets %v", got)
	}
}
