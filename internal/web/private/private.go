// Package private tells private network addresses from public ones.
package private

import (
	"net/netip"
	"slices"
)

// otherRanges are the ranges that lead into a private network and that netip has no method for.
var otherRanges = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"),
	netip.MustParsePrefix("192.0.0.0/24"), netip.MustParsePrefix("fec0::/10"),
}

var nat64 = netip.MustParsePrefix("64:ff9b::/96")

// Is reports whether an address is loopback, private, link-local or otherwise not on the public internet.
func Is(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return address.IsPrivate() || !address.IsGlobalUnicast() || slices.ContainsFunc(otherRanges, func(p netip.Prefix) bool { return p.Contains(address) })
}
