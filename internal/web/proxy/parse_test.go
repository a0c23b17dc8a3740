package proxy

import (
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/http/httpproxy"
)

func TestProxies(t *testing.T) {
	for written, want := range map[string]string{
		"p.example:3128": "http://p.example:3128", "socks5h://p.example": "socks5://p.example:1080", "HTTPS://[::1]": "https://[::1]:443",
	} {
		if got, err := parseProxy(written); err != nil || got.String() != want {
			t.Errorf("%s = %v, %v; want %s", written, got, err, want)
		}
	}
	for _, written := range []string{"ftp://a:secret@p.example", "http://a:secret/1@p.example", "http://a:secret%@p.example"} {
		if _, err := parseProxy(written); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: error = %v", written, err)
		}
	}
}

func TestVariablesAreReadAsGoReadsThem(t *testing.T) {
	pool, err := fromVariables(httpproxy.Config{HTTPProxy: "plain.example:3128", HTTPSProxy: "socks5://secure.example", NoProxy: "near.example"})
	if err != nil {
		t.Fatal(err)
	}
	for target, want := range map[string]string{
		"http://shop.example": "plain.example:3128", "https://shop.example": "secure.example:1080",
		"https://api.near.example": "", "http://localhost:81": "", "http://127.0.0.1": "",
	} {
		parsed, got := must(url.Parse(target)), ""
		if pool.Serves(parsed) {
			got = pool.proxies[pool.assigned(parsed.Scheme, parsed.Hostname())].Host
		}
		if got != want {
			t.Errorf("%s goes through %q, want %q", target, got, want)
		}
	}
	if _, err := fromVariables(httpproxy.Config{HTTPSProxy: "ftp://p.example"}); err == nil || !strings.Contains(err.Error(), "HTTPS_PROXY") {
		t.Errorf("a proxy that can't be used gave %v", err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
