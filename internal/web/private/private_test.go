package private

import (
	"net/netip"
	"testing"
)

func TestIs(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1": true, "10.1.2.3": true, "172.16.0.1": true, "192.168.0.1": true, "169.254.0.1": true, "100.64.0.1": true, "0.0.0.0": true,
		"::1": true, "fd00::1": true, "fe80::1%eth0": true, "::ffff:10.0.0.1": true, "64:ff9b::10.0.0.1": true,
		"203.0.113.1": false, "172.32.0.1": false, "2001:db8::1": false, "64:ff9b::203.0.113.1": false,
	} {
		if got := Is(netip.MustParseAddr(address)); got != want {
			t.Errorf("Is(%s) = %v", address, got)
		}
	}
}
