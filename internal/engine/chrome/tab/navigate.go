package tab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
)

// networkFaults puts Chromium's commonest errors in words.
var networkFaults = map[string]string{
	"net::ERR_NAME_NOT_RESOLVED":        "no such host",
	"net::ERR_CONNECTION_REFUSED":       "connection refused",
	"net::ERR_EMPTY_RESPONSE":           "the server hung up without an answer",
	"net::ERR_PROXY_CONNECTION_FAILED":  "the proxy could not be reached",
	"net::ERR_SOCKS_CONNECTION_FAILED":  "the proxy refused the connection or the login",
	"net::ERR_TUNNEL_CONNECTION_FAILED": "the proxy refused the connection",
	"net::ERR_INVALID_AUTH_CREDENTIALS": "the proxy or server refused the login",
}

// ErrEmptyErrorPage stands for the page that Chromium makes up when a failure status comes with no body.
var ErrEmptyErrorPage = errors.New("the server sent an error with no page")

// Load returns when the tab has the new document.
func (nav *Navigation) Load(ctx context.Context) error {
	t := nav.tab
	restore, err := t.prepare(ctx, nav.destination.URL)
	if err != nil {
		return err
	}
	to := nav.destination
	result, err := call(ctx, t.root, page.Navigate, page.NavigateParams{
		URL: to.URL, Referrer: to.Referrer.For(to.URL), ReferrerPolicy: redirectPolicy(to.Referrer),
	})
	if err != nil {
		return err
	}
	// Chromium offers a refused password again and again, until it gives up.
	proxies := t.dialer().Proxies
	if result.ErrorText == "net::ERR_TOO_MANY_RETRIES" && t.hasProxyPassword() {
		proxies.NoteRefusal()
	}
	if refusal := proxies.Refusal(); refusal != nil && result.ErrorText != "" {
		return refusal
	}
	// A script that redirects at once can cut our own navigation short.
	if result.ErrorText != "" && (result.ErrorText != "net::ERR_ABORTED" || !nav.hasDocument()) {
		return cmp.Or(nav.gatewayFault(ctx), NavigationError(result.ErrorText))
	}
	for !nav.hasDocument() {
		if err := t.AwaitEvent(ctx, time.Second); err != nil {
			return err
		}
	}
	return restore()
}

// redirectPolicy says what the redirects of a request get, whose own Referer is settled.
func redirectPolicy(referrer fetch.Referrer) page.ReferrerPolicy {
	if referrer.Policy == "same-origin" {
		return "sameOrigin"
	}
	return "strictOriginWhenCrossOrigin"
}

// gatewayFault returns why the gateway could not connect to the last address that the main frame asked for, or nil.
func (nav *Navigation) gatewayFault(ctx context.Context) error {
	nav.tab.mu.Lock()
	url := nav.lastHop
	nav.tab.mu.Unlock()
	if err := nav.tab.group.Gateway.Fault(url); err != nil {
		return fetch.Explain(ctx, err)
	}
	return nil
}

// Intercept chooses the requests that pass through us, for a full load or for a move.
func (t *Tab) Intercept(ctx context.Context, inApp bool) error {
	return t.setInterception(ctx, t.interception(inApp, false))
}

func (t *Tab) setInterception(ctx context.Context, wanted cdpfetch.EnableParams) error {
	t.intercepting.Lock()
	defer t.intercepting.Unlock()
	if reflect.DeepEqual(wanted, t.intercepting.EnableParams) {
		return nil
	}
	t.intercepting.EnableParams = wanted
	return send(ctx, t.root, cdpfetch.Enable, wanted)
}

// prepare readies the tab for a navigation to url, and returns what to do once that has committed.
func (t *Tab) prepare(ctx context.Context, url string) (restore func() error, err error) {
	if err := t.Intercept(ctx, false); err != nil {
		return nil, err
	}
	if err := t.offerStorage(ctx, url); err != nil {
		return nil, err
	}
	// Going to another fragment of the same address would load nothing.
	address, _, hasFragment := strings.Cut(url, "#")
	if current, _, _ := strings.Cut(t.State().URL, "#"); hasFragment && current == address {
		if err := send(ctx, t.root, page.Navigate, page.NavigateParams{URL: "about:blank"}); err != nil {
			return nil, err
		}
	}
	if !t.group.serviceWorker.Load() {
		return func() error { return nil }, nil
	}
	// A service worker would answer for the server and hide its status. The page's own requests may use it.
	setBypass := func(on bool) error {
		return send(ctx, t.root, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: on})
	}
	return func() error { return setBypass(t.bypassesServiceWorkers()) }, setBypass(true)
}

// NavigationError puts one of Chromium's error codes in words.
func NavigationError(code string) error {
	switch {
	case code == "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		return ErrEmptyErrorPage
	case code == "net::ERR_TOO_MANY_REDIRECTS":
		return fetch.ErrTooManyRedirects
	case strings.HasPrefix(code, "net::ERR_CERT_"):
		return fmt.Errorf("the site's certificate is not trusted (%s): Identity.Insecure accepts it", code)
	case strings.HasPrefix(code, "net::ERR_UNSAFE_"):
		return fmt.Errorf("the browser refuses this address (%s)", code)
	case networkFaults[code] != "":
		return &fetch.NetworkError{Err: fmt.Errorf("%s (%s)", networkFaults[code], code)}
	}
	return &fetch.NetworkError{Err: fmt.Errorf("the page did not load (%s)", code)}
}
