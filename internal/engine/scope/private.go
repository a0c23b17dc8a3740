package scope

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/yoink-browser/yoink/internal/web/private"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const lookupTimeout = 5 * time.Second

// An addressJudge says whether a URL leads to a private address. A nil one refuses nothing.
type addressJudge struct {
	// resolver is nil if a proxy looks names up, so that only written addresses can be judged.
	resolver *net.Resolver
	verdicts *lru.Cache[string, bool]
}

// newAddressJudge returns nil if a start URL is private itself.
func newAddressJudge(ctx context.Context, start []string, resolver *net.Resolver) *addressJudge {
	verdicts, _ := lru.New[string, bool](10_000) // the size is positive
	j := &addressJudge{resolver, verdicts}
	// A few are enough to tell a crawl of one's own network, and a long list would take long to look up.
	if slices.ContainsFunc(start[:min(len(start), 20)], func(url string) bool { return j.refuses(ctx, url) }) ||
		slices.ContainsFunc(start, func(url string) bool { verdict, _ := writtenPrivate(weburl.Hostname(url)); return verdict }) {
		return nil
	}
	return j
}

// writtenPrivate judges a hostname that needs no lookup.
func writtenPrivate(hostname string) (verdict, decided bool) {
	if address, err := netip.ParseAddr(hostname); err == nil {
		return private.Is(address), true
	}
	local := strings.HasSuffix("."+strings.TrimSuffix(hostname, "."), ".localhost")
	return local, local
}

func (j *addressJudge) refuses(ctx context.Context, url string) bool {
	if j == nil {
		return false
	}
	hostname := weburl.Hostname(url)
	if verdict, decided := writtenPrivate(hostname); decided || j.resolver == nil || hostname == "" {
		return verdict
	}
	if verdict, known := j.verdicts.Get(hostname); known {
		return verdict
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	// A name that does not resolve fails when it is fetched, where the address that is dialled is judged again.
	addresses, _ := j.resolver.LookupNetIP(ctx, "ip", hostname)
	verdict := slices.ContainsFunc(addresses, private.Is)
	j.verdicts.Add(hostname, verdict)
	return verdict
}

// IsPrivate reports whether the URL leads to a private address that the crawl may not go to.
func (s *Scope) IsPrivate(ctx context.Context, url string) bool { return s.private.refuses(ctx, url) }
