package scope

import (
	"context"
	"net"
	"net/netip"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
)

// loopbackResolver gives names that start with "inside" a private address, and the rest one reserved for documentation.
func loopbackResolver(t *testing.T) *net.Resolver {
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
			if strings.HasPrefix(question.Name.String(), "inside") {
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

func TestNamesAreJudgedByTheirAddresses(t *testing.T) {
	resolver := loopbackResolver(t)
	if newAddressJudge(t.Context(), []string{"https://inside.example/"}, resolver) != nil {
		t.Error("a crawl that starts on a private name is kept from its own network")
	}
	s := &Scope{private: newAddressJudge(t.Context(), []string{"https://shop.example/"}, resolver)}
	guard := s.PrivateGuard(t.Context())
	for url, refused := range map[string]bool{"https://inside.example/": true, "http://app.localhost/": true, "http://[::1]:81/": true, "https://other.example/": false} {
		if (guard.Redirect(url) != nil) != refused || (guard.Frame(url) != nil) != refused {
			t.Errorf("%s: want it refused: %v", url, refused)
		}
	}
	if !guard.PublicOnly || fetch.CheckPublic(netip.MustParseAddr("127.0.0.1")) == nil {
		t.Error("a name that changes its address after the lookup gets through")
	}
}
