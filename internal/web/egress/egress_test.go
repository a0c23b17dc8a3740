package egress

import (
	"errors"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"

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
		if got := PublicOnly(netip.AddrPortFrom(netip.MustParseAddr(address), 80)); got != want {
			t.Errorf("%s: allowed is %v", address, got)
		}
	}
}

func TestTheProxyJudgesWhatANameResolvesTo(t *testing.T) {
	public, private := testsite.New(t, testsite.Pages{"/": "open"}), testsite.NewOther(t, testsite.Pages{"/": "secret"})
	guard := Guard(func(address netip.AddrPort) bool { return "http://"+address.String() == public.URL })
	address, err := guard.Serve(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	proxy, _ := url.Parse(address)
	client := &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy), DisableKeepAlives: true}}
	get := func(url string) string {
		response, err := client.Get(url)
		if err != nil {
			return err.Error()
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return string(body)
	}
	if got := get(strings.Replace(public.URL, "127.0.0.1", "localhost", 1)); !strings.Contains(got, "open") {
		t.Errorf("the public site gave %q", got)
	}
	if got := get(private.URL); !strings.Contains(got, "not allowed") || len(private.Hits("")) > 0 {
		t.Errorf("the private site gave %q", got)
	}
	named, _ := url.Parse(private.URL)
	if err := guard.Check(t.Context(), named.Hostname(), named.Port()); !errors.Is(err, ErrPrivate) {
		t.Errorf("Check gave %v", err)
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
