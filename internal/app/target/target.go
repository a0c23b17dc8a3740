// Package target reads what a command is pointed at: URLs, saved pages, folders and standard input.
package target

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A Kind says where a target's page comes from.
type Kind int

// The kinds of target.
const (
	URL Kind = iota
	File
	Folder
	Stdin
)

// A Target is something to read links from.
type Target struct {
	Kind Kind
	// Name is a URL or a path.
	Name string
	// Err is set for a target that fails by itself, so that the others still run.
	Err error
}

var (
	hasScheme = regexp.MustCompile(`(?i)^([a-z][a-z0-9+.-]*://|https?:|mailto:|javascript:|data:|about:)`)
	// bareHost has a dot or a port, or is localhost.
	bareHost  = regexp.MustCompile(`(?i)^([^/@\s]+@)?(localhost|\[[0-9a-f:]+\]|[^./\\\s~][^/\\\s]*(\.[^./\\\s]+|:\d+))(:\d+)?([/?#]|$)`)
	savedPage = regexp.MustCompile(`(?i)^[^/]*\.(x?html?|txt|xml|json|csv)$`)
)

// Parse tells a URL from a path, for which it looks at the disk. ParseURL never does.
func Parse(written string) Target {
	if written == "-" {
		return Target{Kind: Stdin, Name: "standard input"}
	}
	if address, err := url.Parse(written); err == nil && address.Scheme == "file" && address.Path != "" {
		written = filepath.FromSlash(address.Path)
	}
	if text := strings.TrimSpace(written); hasScheme.MatchString(text) {
		return ParseURL(text)
	}
	info, err := os.Stat(written)
	switch {
	case err == nil && info.IsDir():
		return Target{Kind: Folder, Name: written}
	case err == nil:
		return Target{Kind: File, Name: written}
	case bareHost.MatchString(written) && !savedPage.MatchString(written):
		return ParseURL(schemeFor(written) + written)
	}
	return Target{Kind: File, Name: written, Err: fmt.Errorf("%w; for a site, start with https://", errors.Unwrap(err))}
}

// ParseURL takes a web address with its scheme.
func ParseURL(text string) Target {
	request, err := extract.NewRequest(text)
	if err != nil {
		return Target{Name: text, Err: fmt.Errorf("the target %s is not a web address: %w", weburl.Mask(text), err)}
	}
	return Target{Name: request.URL}
}

// schemeFor guesses the scheme of a bare host. A server on this machine seldom has a certificate.
func schemeFor(bare string) string {
	authority, _, _ := strings.Cut(strings.NewReplacer("?", "/", "#", "/").Replace(bare), "/")
	address := url.URL{Host: strings.ToLower(authority[strings.LastIndex(authority, "@")+1:])}
	host := strings.TrimSuffix(address.Hostname(), ".")
	ip, _ := netip.ParseAddr(host) // a name gives the zero address, which is neither of the two below
	isLocal := ip.IsLoopback() || ip.IsUnspecified() || strings.HasSuffix("."+host, ".localhost")
	if isLocal && address.Port() != "443" {
		return "http://"
	}
	return "https://"
}
