package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/yoink-browser/yoink/internal/testsite"
)

// A testProxy leads to one site, whatever host is asked for, and notes the hosts.
type testProxy struct {
	*httptest.Server
	mu      sync.Mutex
	hosts   []string
	tunnels []net.Conn
}

const proxyLogin = "ann:secret@"

func newProxy(t *testing.T, plain, secure *Site) *testProxy {
	p := new(testProxy)
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic YW5uOnNlY3JldA==" {
			Reply(http.StatusProxyAuthRequired, "", "Proxy-Authenticate", `Basic realm="proxy"`)(w, r)
			return
		}
		p.mu.Lock()
		if host := r.URL.Hostname(); strings.HasSuffix(host, ".test") && !slices.Contains(p.hosts, host) {
			p.hosts = append(p.hosts, host)
		}
		p.mu.Unlock()
		if r.Method != http.MethodConnect {
			plain.ServeHTTP(w, r)
			return
		}
		site, err := net.Dial("tcp", strings.TrimPrefix(secure.URL, "https://"))
		if err != nil {
			return
		}
		defer site.Close()
		client, _, _ := http.NewResponseController(w).Hijack()
		defer client.Close()
		p.mu.Lock()
		p.tunnels = append(p.tunnels, client)
		p.mu.Unlock()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(client, site) }()
		_, _ = io.Copy(site, client)
	}))
	t.Cleanup(p.die)
	return p
}

func (p *testProxy) die() {
	_ = p.Listener.Close()
	p.CloseClientConnections()
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, tunnel := range p.tunnels {
		_ = tunnel.Close()
	}
}

func (p *testProxy) flag(login string) string {
	return "--proxy=" + strings.Replace(p.URL, "//", "//"+login, 1)
}

func (p *testProxy) saw() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(slices.Values(p.hosts))
}

// chain is a site whose pages each fetch the link to the next, so that the browser makes requests of its own.
func chain(last int, on func(page int)) Pages {
	return Pages{"/robots.txt": "", "*": By(func(r *http.Request) any {
		var n int
		if _, err := fmt.Sscanf(r.URL.Path, "/next/%d", &n); err == nil {
			return fmt.Sprint("/", min(n+1, last))
		}
		_, _ = fmt.Sscanf(r.URL.Path, "/%d", &n)
		on(n)
		return App("", `fetch("/next" + location.pathname).then(r => r.text()).then(href => { document.body.innerHTML = "<a href=" + href + ">next</a>" })`)
	})}
}

func TestEachHostKeepsOneProxy(t *testing.T) {
	t.Parallel()
	pages := chain(2, func(int) {})
	plain, secure := New(t, pages), NewTLS(t, pages)
	first, second := newProxy(t, plain, secure), newProxy(t, plain, secure)
	got := call(t, "crawl", "http://a.test/0", "https://b.test/0", "http://c.test/0", "https://d.test/0",
		"--insecure", "--strict", "-f", "urls", first.flag(proxyLogin), second.flag(proxyLogin)).want(t, 0)
	if all := slices.Sorted(slices.Values(append(first.saw(), second.saw()...))); len(strings.Fields(got.stdout)) != 12 || fmt.Sprint(all) != "[a.test b.test c.test d.test]" {
		t.Errorf("the proxies saw %v and %v, for the pages\n%s", first.saw(), second.saw(), got.stdout)
	}
}

func TestAHostMovesWhenItsProxyDies(t *testing.T) {
	t.Parallel()
	for _, scheme := range []string{"http", "https"} {
		var first *testProxy
		pages := chain(4, func(page int) {
			if page == 2 {
				first.die()
			}
		})
		plain, secure := New(t, pages), NewTLS(t, pages)
		first = newProxy(t, plain, secure)
		second := newProxy(t, plain, secure)
		got := call(t, "crawl", scheme+"://a.test/0", "--insecure", "--strict", "-f", "urls",
			"--proxy", "127.0.0.1:"+FreePort(t), first.flag(proxyLogin), second.flag(proxyLogin)).want(t, 0, "does not answer")
		if len(strings.Fields(got.stdout)) != 5 || len(second.saw()) != 1 || strings.Contains(got.stderr, "secret") {
			t.Errorf("%s: the last proxy saw %v, for the pages\n%s%s", scheme, second.saw(), got.stdout, got.stderr)
		}
	}
}

func TestAWrongProxyPasswordEndsTheRun(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"*": "page"})
	proxy, socks := newProxy(t, site, site), serveSOCKS(t, proxyLogin, site)
	for _, args := range [][]string{
		{"crawl", "http://a.test", proxy.flag("ann:wrong@")},
		{"crawl", "https://a.test", proxy.flag("ann:wrong@"), proxy.flag(proxyLogin)},
		{"scrape", "http://a.test", proxy.flag("ann:wrong@")},
		{"crawl", "http://shop.example", "--proxy", "socks5://ann:wrong@" + socks},
	} {
		if got := call(t, args...).want(t, exitFailed, "refused the login", "--proxy"); strings.Contains(got.stderr, "wrong") || got.stdout != "" {
			t.Errorf("%v showed the password, or wrote a record: %s%s", args, got.stderr, got.stdout)
		}
	}
	call(t, "crawl", "http://a.test", proxy.flag("")).want(t, exitFailed, "asks for a login")
}

// serveTCP calls talk for each connection, and keeps that open until its client or the test ends.
func serveTCP(t *testing.T, talk func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			context.AfterFunc(t.Context(), func() { _ = client.Close() })
			go talk(client)
		}
	}()
	return listener.Addr().String()
}

func TestAHostMovesOffASilentProxy(t *testing.T) {
	t.Parallel()
	pages := Pages{"*": "page"}
	good, silent := newProxy(t, New(t, pages), NewTLS(t, pages)), serveTCP(t, func(net.Conn) {})
	for _, c := range [][]string{{"http://", "http://a.test", "never"}, {"http://", "https://a.test", "never"}, {"socks5://", "http://a.test", "never"}, {"http://", "http://a.test", "always"}, {"http://", "https://a.test", "always"}} {
		t.Run(strings.Join(c, " "), func(t *testing.T) {
			t.Parallel()
			call(t, "scrape", c[1], "--render", c[2], "--insecure", "--timeout=3s", "--retries=4", "--proxy", c[0]+silent, good.flag(proxyLogin)).want(t, 0, "the proxy "+silent+" does not answer")
		})
	}
}

func TestAHostsNameIsNoProxyFault(t *testing.T) {
	t.Parallel()
	unreachable := serveTCP(t, func(client net.Conn) {
		// No login is needed, and the host can't be reached.
		_, _ = client.Write([]byte{5, 0, 5, 4, 0, 1, 0, 0, 0, 0, 0, 0})
	})
	got := call(t, "scrape", "http://authentication.test", "--render=never", "--retries=0", "--proxy", "socks5://"+unreachable).want(t, exitFailed, "host unreachable")
	if strings.Contains(got.stderr, "login") {
		t.Error(got.stderr)
	}
}

func TestAnEmptyProxyIsRefused(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"*": Links("/a")})
	call(t, "extract", site.URL, "--render=never", "--proxy=").want(t, 2, "--proxy", "empty")
	if hits := site.Hits(""); len(hits) > 0 {
		t.Errorf("the site got %v", hits)
	}
}

func TestProxyVariablesAreObeyed(t *testing.T) {
	t.Parallel()
	proxy := New(t, Pages{"http://shop.test/": App("", `get("/data").then(link)`), "http://shop.test/data": "/drawn"})
	command := subprocess(t, "extract", "-f", "urls", "http://shop.test/")
	command.Env = append(command.Env, "HTTP_PROXY="+proxy.URL, "NO_PROXY=other.test")
	if output, err := command.Output(); err != nil || string(output) != "http://shop.test/drawn\n" {
		t.Errorf("got %q, %v", output, err)
	}
}
