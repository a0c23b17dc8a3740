package egress

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/yoink-browser/yoink/internal/web/proxy"

	"github.com/yoink-browser/yoink/internal/testsite"
)

// The addresses are only judged. Nothing is dialled.
func TestPublicOnly(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1": false, "127.9.9.9": false, "0.0.0.0": false, "10.0.0.1": false, "172.16.0.1": false, "192.168.1.1": false,
		"169.254.169.254": false, "100.100.100.200": false, "192.0.0.192": false, "224.0.0.1": false, "255.255.255.255": false,
		"::": false, "::1": false, "::ffff:127.0.0.1": false, "fd00:ec2::254": false, "fe80::1%eth0": false, "64:ff9b::a00:1": false,
		"93.184.216.34": true, "172.32.0.1": true, "2606:2800:220:1::1": true,
	} {
		if got := NewDialer(nil).isPublic(netip.AddrPortFrom(netip.MustParseAddr(address), 80)); got != want {
			t.Errorf("%s: allowed is %v", address, got)
		}
	}
}

// loopbackResolver gives the names inside 127.0.0.1, and the rest an address that is reserved for documentation and never dialled.
func loopbackResolver(t *testing.T, isInside func(name string) bool) *net.Resolver {
	server, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var serving sync.WaitGroup
	t.Cleanup(func() {
		_ = server.Close()
		serving.Wait()
	})
	serving.Go(func() {
		for packet := make([]byte, 1500); ; {
			n, client, err := server.ReadFrom(packet)
			var message dnsmessage.Message
			if err != nil || message.Unpack(packet[:n]) != nil {
				return
			}
			question, answer := message.Questions[0], &dnsmessage.AResource{A: [4]byte{203, 0, 113, 1}}
			if isInside(question.Name.String()) {
				answer.A = [4]byte{127, 0, 0, 1}
			}
			message.Response, message.Authoritative = true, true
			if question.Type == dnsmessage.TypeA {
				message.Answers = []dnsmessage.Resource{{Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class}, Body: answer}}
			}
			reply, _ := message.Pack() // a bad reply fails the lookup
			_, _ = server.WriteTo(reply, client)
		}
	})
	return &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("udp", server.LocalAddr().String())
	}}
}

func TestWhoMayGoToPrivateAddresses(t *testing.T) {
	const public, inside = "https://shop.example/", "https://inside.example/"
	for _, c := range []struct {
		rules      Rules
		source, to string
		refused    bool
	}{
		{source: public, to: inside, refused: true}, {source: public, to: "http://app.localhost/", refused: true},
		{source: public, to: "http://[::1]:81/", refused: true}, {source: public, to: "https://other.example/"},
		{to: inside}, {source: inside, to: "http://127.0.0.1/"},
		{rules: Rules{AllowPrivate: true}, source: public, to: inside},
		{rules: Rules{Untrusted: true}, to: inside, refused: true},
	} {
		d := NewDialer(nil)
		d.Rules, d.resolver = c.rules, loopbackResolver(t, func(name string) bool { return strings.HasPrefix(name, "inside") })
		if err := d.Check(t.Context(), c.source, c.to); errors.Is(err, ErrPrivate) != c.refused {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func get(client *http.Client, url string) string {
	response, err := client.Get(url)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return response.Status + " " + string(body)
}

func through(proxy *url.URL) *http.Client {
	return &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy), DisableKeepAlives: true}}
}

func TestANameThatTurnsPrivateGainsNothing(t *testing.T) {
	private, d := testsite.New(t, testsite.Pages{"/": "secret"}), NewDialer(nil)
	var moved atomic.Bool
	d.resolver = loopbackResolver(t, func(string) bool { return moved.Load() })
	late := strings.Replace(private.URL, "127.0.0.1", "late.example", 1) + "/"
	if !d.Confines(t.Context(), late) {
		t.Fatal("a public name is not confined")
	}
	moved.Store(true)
	if !d.Confines(t.Context(), late) {
		t.Error("the name has come to be trusted")
	}
	gateway, err := d.Serve(t.Context(), true, false)
	if err != nil {
		t.Fatal(err)
	}
	get(through(gateway.URL), late)
	direct := get(&http.Client{Transport: d.Transport(true, false)}, late)
	if len(private.Hits("")) > 0 || !errors.Is(gateway.Fault(late), ErrPrivate) || !strings.Contains(direct, "private address") {
		t.Errorf("hits = %v, the gateway's fault is %v, and plain HTTP gave %q", private.Hits(""), gateway.Fault(late), direct)
	}
}

func TestTheGatewayPassesOnWhatIsPublic(t *testing.T) {
	public, d := testsite.NewOther(t, testsite.Pages{"/": "open"}), NewDialer(nil)
	d.IsPublic = func(netip.AddrPort) bool { return true }
	gateway, err := d.Serve(t.Context(), true, false)
	if err != nil {
		t.Fatal(err)
	}
	if got := get(through(gateway.URL), public.URL); got != "200 OK open" {
		t.Errorf("the public site gave %q", got)
	}
	if gateway, _ := d.Serve(t.Context(), false, false); gateway != nil {
		t.Error("a gateway runs with nothing to guard and no proxy")
	}
}

func TestNoOtherProgramCanUseAProxysLogin(t *testing.T) {
	upstream := testsite.New(t, testsite.Pages{"*": "proxied"})
	pool, err := proxy.Parse([]string{strings.Replace(upstream.URL, "//", "//ann:secret@", 1)})
	if err != nil {
		t.Fatal(err)
	}
	gateway, err := NewDialer(pool).Serve(t.Context(), true, false)
	if err != nil {
		t.Fatal(err)
	}
	for _, user := range []*url.Userinfo{nil, url.UserPassword("yoink", "guess")} {
		for _, target := range []string{"http://shop.example/", "https://shop.example/"} {
			got := get(through(&url.URL{Scheme: "http", Host: gateway.URL.Host, User: user}), target)
			if !strings.Contains(got, "Proxy Authentication Required") || len(upstream.Hits("")) > 0 {
				t.Fatalf("a stranger got %q", got)
			}
		}
	}
	if got := get(through(gateway.URL), "http://shop.example/"); got != "200 OK proxied" {
		t.Errorf("our browser got %q", got)
	}
}

func TestHandshakeTakesOnlyAWholeRequestToConnect(t *testing.T) {
	const whole = "\x05\x01\x00" + "\x05\x01\x00\x03\x09localhost\x00\x50"
	if address, err := handshake(strings.NewReader(whole), io.Discard); address != "localhost:80" || err != nil {
		t.Errorf("got %q, %v", address, err)
	}
	bad := []string{"GET / HTTP/1.1\r\n\r\n", strings.Replace(whole, "\x05\x01\x00\x03", "\x05\x03\x00\x03", 1)}
	for i := range len(whole) {
		bad = append(bad, whole[:i])
	}
	for _, request := range bad {
		if address, err := handshake(strings.NewReader(request), io.Discard); err == nil {
			t.Errorf("%q gave %q", request, address)
		}
	}
}
