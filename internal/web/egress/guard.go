// Package egress keeps connections away from private addresses. Its SOCKS5 proxy puts a browser under the same rule.
package egress

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/yoink-browser/yoink/internal/web/private"
)

const dialTimeout, lookupTimeout = 20 * time.Second, 5 * time.Second

// ErrPrivate is wrapped by a Guard's refusals.
var ErrPrivate = errors.New("a private address")

// A Guard reports whether an address may be dialled.
type Guard func(netip.AddrPort) bool

// PublicOnly allows the public internet alone.
func PublicOnly(address netip.AddrPort) bool { return !private.Is(address.Addr()) }

// Anywhere allows every address.
func Anywhere(netip.AddrPort) bool { return true }

// Dial judges each address as it is dialled, so a name gains nothing by resolving differently the second time.
func (g Guard) Dial(ctx context.Context, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: dialTimeout, Control: func(_, resolved string, _ syscall.RawConn) error {
		if target, err := netip.ParseAddrPort(resolved); err != nil || !g(target) {
			return ErrPrivate
		}
		return nil
	}}
	return dialer.DialContext(ctx, "tcp", address)
}

// Check says ahead of time that Dial would refuse a host. A name that does not resolve is left to fail there.
func (g Guard) Check(ctx context.Context, host, port string) error {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	number, _ := strconv.ParseUint(port, 10, 16) // the URL has been parsed
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", strings.Trim(host, "[]"))
	allowed := func(address netip.Addr) bool { return g(netip.AddrPortFrom(address.Unmap(), uint16(number))) }
	if len(addresses) > 0 && !slices.ContainsFunc(addresses, allowed) {
		return fmt.Errorf("%s is %w", host, ErrPrivate)
	}
	return nil
}
