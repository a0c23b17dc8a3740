package browser

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"net/http"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/chrome"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/web/identity"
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
	// Shared is a Browser whose Chromium opens the pages, in a browser context of their own. So several crawls can use
	// one browser at once, each with its own Identity. It must stay open, and takes the place of the four options above.
	Shared *Browser
	// Lazy starts the browser with its first page, and not in New.
	Lazy bool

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
	// AllowPrivate lets a page from a public address reach loopback and private ones.
	AllowPrivate bool
}

// An Identity is who the visitor is. Package load presents the same one with and without a browser.
type Identity struct {
	// Headers go only to the host and port of each URL given to Open, and to HeaderHosts.
	Headers http.Header
	// HeaderHosts are further hosts that get Headers. One without a port stands for any port.
	// If there are any, load.Loader.Load sends Headers to these alone.
	HeaderHosts []string
	// CookieFile is the path of a cookies.txt file or a JSON export.
	CookieFile string
	// StorageState is the path of a file in Playwright's format, such as Login writes.
	StorageState string
	UserAgent    string
	// Proxy is an http, https or socks5 URL, with any user and password.
	// Without one, HTTP_PROXY, HTTPS_PROXY and NO_PROXY apply as in net/http.
	Proxy string
	// MoreProxies are further ones. Each host keeps one proxy, and moves to the next when that one is dead.
	MoreProxies []string
	// Insecure accepts any TLS certificate.
	Insecure bool
	// Languages are the visitor's, best first. The default is en-US and en.
	Languages []string
	// Viewport is the window's size in pixels. The default is 1280 by 720.
	Viewport image.Point
}

func (o Options) config() (config chrome.Config, err error) {
	config = chrome.Config{
		Spec:   live.Spec{Timeout: cmp.Or(o.Timeout, DefaultTimeout), Scroll: o.Scroll, Explore: o.Explore},
		Images: o.Images || o.Scroll || o.Headful, Headful: o.Headful,
	}
	if o.Timeout < 0 {
		return config, fmt.Errorf("the timeout %v is negative", o.Timeout)
	}
	if config.Spec.WaitFor, err = optionalSelector("Options.WaitFor", o.WaitFor); err != nil {
		return config, err
	}
	if config.Spec.Click, err = optionalSelector("Options.Click", o.Click); err != nil {
		return config, err
	}
	config.Identity, err = identity.New(identity.Config(o.Identity))
	if err != nil {
		return config, err
	}
	config.Identity.Egress.AllowPrivate = o.AllowPrivate
	// A service's rules bind all who use its browser.
	if o.Shared != nil && o.Shared.engine().Config().Identity.Egress.Untrusted {
		config.Identity.Egress = o.Shared.engine().Config().Identity.Egress
	}
	return config, nil
}

func optionalSelector(option, source string) (selector *selectors.Selector, err error) {
	if source != "" {
		if selector, err = selectors.Parse(source); err != nil {
			err = fmt.Errorf("%s: %w", option, err)
		}
	}
	return selector, err
}

func (o Options) processes() (*process.Manager, error) {
	if o.Shared == nil {
		return process.NewManager(process.Options{Path: o.Path, Args: o.Args, Headful: o.Headful, RemoteURL: o.RemoteURL})
	}
	if o.Path != "" || len(o.Args) > 0 || o.Headful || o.RemoteURL != "" {
		return nil, errors.New("with Options.Shared, that browser's own Path, Args, Headful and RemoteURL apply: leave these out")
	}
	return o.Shared.engine().Processes(), nil
}
