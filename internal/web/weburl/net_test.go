package weburl

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func requestTarget(t *testing.T, u *url.URL, write func(*http.Request, io.Writer) error) string {
	t.Helper()
	var wire strings.Builder
	if err := write(&http.Request{URL: u}, &wire); err != nil {
		t.Fatal(err)
	}
	return strings.Fields(wire.String())[1]
}

func TestToNetSendsThePathAsWritten(t *testing.T) {
	const origin = "http://example.com:81"
	for _, tail := range []string{"/", "/50%", "/a%2Fb", "//x", "//x|y", "/a|b?c|d", "/?a=%7e", "/%7e[1]", "/a?", "/%zz?%"} {
		u, err := ToNet(origin + tail + "#fragment")
		if err != nil {
			t.Fatal(err)
		}
		if got := requestTarget(t, u, (*http.Request).WriteProxy); got != origin+tail {
			t.Errorf("%s went to a proxy as %s", tail, got)
		}
		if got := requestTarget(t, u, (*http.Request).Write); strings.TrimPrefix(got, origin) != tail {
			t.Errorf("%s went out as %s", tail, got)
		}
		if got := requestTarget(t, OriginForm(u), (*http.Request).Write); got != tail && tail != "//x|y" {
			t.Errorf("%s went out in origin form as %s", tail, got)
		}
	}
}

func TestToNetFields(t *testing.T) {
	u, err := ToNet("HTTPS://a%40b:p%3A@Example.com/x y/50%")
	if err != nil {
		t.Fatal(err)
	}
	password, _ := u.User.Password()
	got := [...]string{u.Scheme, u.User.Username(), password, u.Host, u.Path}
	if got != [...]string{"https", "a@b", "p:", "example.com", "/x y/50%"} {
		t.Errorf("got %q", got)
	}
	for _, bad := range []string{"file:///a", "/a", "http://"} {
		if _, err := ToNet(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
