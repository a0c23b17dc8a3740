package main

import (
	"bufio"
	"encoding/base64"
	"encoding/binary"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestHeadersAndCookiesGoOnlyToTheirHost(t *testing.T) {
	t.Parallel()
	withAndWithoutBrowser(t, func(t *testing.T, render string) {
		otherHost, otherPort := NewOther(t, Pages{"*": "other"}), New(t, Pages{"*": "other"})
		site := New(t, Pages{
			"/":     `<script src="` + otherHost.URL + `/a.js"></script><iframe src="` + otherPort.URL + `/frame"></iframe>`,
			"/host": Redirect(otherHost.URL), "/port": Redirect(otherPort.URL),
		})
		cookies := WriteFile(t, "cookies.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\t1\n")
		call(t, "extract", render, "--header", "X-Token: a, b", "--cookies", cookies, "--user-agent", "tester",
			site.URL, site.URL+"/host", site.URL+"/port").want(t, 0)
		for _, hit := range site.Hits("") {
			if h := hit.Header; h.Get("X-Token") != "a, b" || h.Get("Cookie") != "session=1" || h.Get("User-Agent") != "tester" {
				t.Errorf("%s got %v", hit.Path, h)
			}
		}
		for _, hit := range append(otherHost.Hits(""), otherPort.Hits("")...) {
			if hit.Header.Get("X-Token") != "" {
				t.Errorf("the header leaked to %s", hit.Path)
			}
		}
		for _, hit := range otherHost.Hits("") {
			if hit.Header.Get("Cookie") != "" {
				t.Errorf("the cookie leaked to %s", hit.Path)
			}
		}
		call(t, "extract", render, "--header", "X-Token: c", "--header-host", "localhost", site.URL+"/host").want(t, 0)
		if hits := otherHost.Hits("/"); hits[len(hits)-1].Header.Get("X-Token") != "c" {
			t.Error("the --header-host got no header")
		}
	})
}

func TestCertificatesAreChecked(t *testing.T) {
	t.Parallel()
	withAndWithoutBrowser(t, func(t *testing.T, render string) {
		site := NewTLS(t, Pages{"/": Links("/a")})
		call(t, "extract", render, site.URL).want(t, exitFailed, "--insecure")
		call(t, "extract", render, "-f", "urls", "--insecure", site.URL).want(t, 0).wantLines(t, site.URL+"/a")
	})
}

func TestHTTPProxyWithAPassword(t *testing.T) {
	t.Parallel()
	withAndWithoutBrowser(t, func(t *testing.T, render string) {
		proxy := New(t, Pages{"*": By(func(r *http.Request) any {
			if r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("ann:p@ss")) {
				return Reply(http.StatusProxyAuthRequired, "", "Proxy-Authenticate", `Basic realm="proxy"`)
			}
			return Links("/a")
		})})
		through := func(login string) ending {
			return call(t, "extract", render, "-f", "urls", "--proxy", strings.Replace(proxy.URL, "//", "//"+login+"@", 1), "http://shop.example")
		}
		through("ann:p%40ss").want(t, 0).wantLines(t, "http://shop.example/a")
		through("ann:wrong").want(t, exitFailed, "refused the login", "--proxy")
	})
}

func TestSOCKS5(t *testing.T) {
	t.Parallel()
	withAndWithoutBrowser(t, func(t *testing.T, render string) {
		site := New(t, Pages{"/": Links("/a")})
		for _, login := range []string{"", "ann:secret@"} {
			proxy := serveSOCKS(t, login, site)
			call(t, "extract", render, "-f", "urls", "--proxy", "socks5://"+login+proxy, "http://shop.example").want(t, 0).wantLines(t, "http://shop.example/a")
		}
	})
}

// serveSOCKS returns the address of a proxy at which the only host is shop.example, and that is the site.
func serveSOCKS(t *testing.T, login string, site *Site) string {
	return serveTCP(t, func(client net.Conn) {
		defer client.Close()
		if !greetSOCKS(client, login) {
			return
		}
		server, err := net.Dial("tcp", strings.TrimPrefix(site.URL, "http://"))
		if err != nil {
			return
		}
		defer server.Close()
		go func() { _, _ = io.Copy(client, server) }()
		_, _ = io.Copy(server, client)
	})
}

// greetSOCKS follows RFC 1928 and RFC 1929. A client that hangs up reads as zeros, which fail the checks.
func greetSOCKS(client net.Conn, login string) bool {
	reader := bufio.NewReader(client)
	read := func(n byte) []byte {
		bytes := make([]byte, n)
		_, _ = io.ReadFull(reader, bytes)
		return bytes
	}
	write := func(bytes ...byte) { _, _ = client.Write(bytes) }
	read(read(2)[1])
	if login == "" {
		write(5, 0)
	} else {
		write(5, 2)
		if string(read(read(2)[1]))+":"+string(read(read(1)[0]))+"@" != login {
			write(1, 1)
			return false
		}
		write(1, 0)
	}
	if string(read(read(5)[4])) != "shop.example" || binary.BigEndian.Uint16(read(2)) != 80 {
		return false
	}
	write(5, 0, 0, 1, 0, 0, 0, 0, 0, 0)
	return true
}
