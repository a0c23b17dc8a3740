package browser

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/internal/backstage"
	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/selectors"
)

// DefaultTimeout is the default of Options.Timeout.
const DefaultTimeout = 30 * time.Second

// Options say which browser to use and how to treat its pages. The zero value works.
type Options struct {
	// Path is the browser's program. By default Chromium, Chrome or Edge is found where users install it.
	Path string
	// Args are further command-line switches, such as "--lang=de".
	Args []string
	// Headful shows the browser's windows.
	Headful bool
	// RemoteURL is the debugging address of a Chromium that is already running, such as "http://chromium:9222".
	// Pages open there in a browser context of their own, and Close leaves that browser running.
	RemoteURL string

	// Timeout limits the wait for a page to be ready, and again the scrolling, clicking and exploring of one selection.
	Timeout time.Duration
	// WaitFor is a selector that must match before a page is ready.
	WaitFor string
	// Scroll goes through the page and its scrolling boxes while links are selected.
	Scroll bool
	// Click is a selector to click, while links are selected, until it is gone or disabled or nothing new comes.
	Click string
	// Explore clicks whatever looks clickable, and yields the links that this reveals and the addresses that it tries.
	Explore bool
	// Images loads images and fonts, as a screenshot needs. Scroll implies it, since they shape the page.
	Images bool

	Identity Identity

	identityDoor
}

// identityDoor is where package load puts the identity that it shares. The browser then starts with its first page.
type identityDoor = backstage.Door[*identity.Identity]

// An Identity is who the visitor is. Package load presents the same one with and without a browser.
type Identity struct {
	// Headers go only to the host and port of each URL given to Open, and to HeaderHosts.
	Headers http.Header
	// HeaderHosts are further hosts that get Headers. One without a port stands for any port.
	HeaderHosts []string
	// CookieFile is the path of a cookies.txt file or a JSON export.
	CookieFile string
	// StorageState is the path of a file in Playwright's format, such as Login writes.
	StorageState string
	UserAgent    string
	// Proxy is an http, https or socks5 URL, with any user and password.
	Proxy string
	// Insecure accepts any TLS certificate.
	Insecure bool
}

// settings are Options, checked and parsed.
type settings struct {
	Options
	identity       *identity.Identity
	waitFor, click *selectors.Selector
}

func newSettings(opts Options, id *identity.Identity) (*settings, error) {
	if opts.Timeout < 0 {
		return nil, fmt.Errorf("the timeout %v is negative", opts.Timeout)
	}
	opts.Timeout = cmp.Or(opts.Timeout, DefaultTimeout)
	opts.Images = opts.Images || opts.Scroll || opts.Headful
	for _, arg := range opts.Args {
		if !strings.HasPrefix(arg, "--") {
			return nil, fmt.Errorf("the browser switch %q must start with --, as in --browser-arg=--lang=de", arg)
		}
		if strings.HasPrefix(arg, "--remote-debugging") {
			return nil, fmt.Errorf("the browser switch %s would take the browser from us: start one with it yourself, and give --browser-url", arg)
		}
	}
	if err := checkRemote(opts); err != nil {
		return nil, err
	}
	s := &settings{Options: opts, identity: id}
	var err error
	if opts.WaitFor != "" {
		if s.waitFor, err = selectors.Parse(opts.WaitFor); err != nil {
			return nil, fmt.Errorf("--wait-for: %w", err)
		}
	}
	if opts.Click != "" {
		if s.click, err = selectors.Parse(opts.Click); err != nil {
			return nil, fmt.Errorf("--click: %w", err)
		}
	}
	return s, nil
}

func checkRemote(opts Options) error {
	if opts.RemoteURL == "" {
		return nil
	}
	if opts.Path != "" || len(opts.Args) > 0 || opts.Headful {
		return errors.New("--browser-url joins a browser that is already running, so --browser, --browser-arg and --headful can't apply")
	}
	address, err := url.Parse(opts.RemoteURL)
	if err != nil || address.Scheme != "wss" && (address.Port() == "" || address.Scheme != "http" && address.Scheme != "ws") {
		return fmt.Errorf("--browser-url %q is not a debugging address: write http://host:9222, or a ws:// or wss:// URL", withoutSecrets(opts.RemoteURL))
	}
	return nil
}

// withoutSecrets hides the password and query of a browser's address, where hosted browsers take a token.
func withoutSecrets(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return weburl.Mask(address)
}
