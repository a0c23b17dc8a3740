package browser

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/yoink-browser/yoink/internal/visit"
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

// load loads the page in full and waits for it. If a third party's script keeps it from being
// parsed, it is loaded without that script, and if that leaves it with no links, once more with it.
func (p *Page) load(ctx context.Context) error {
	mayBlock := p.plan.Method == "" || p.plan.Method == "GET"
	err := p.loadOnce(ctx, mayBlock)
	if stall, stalled := errors.AsType[*stallError](err); stalled {
		p.chromium.stalled.set(stall.urls, true)
		err = p.loadOnce(ctx, false)
	}
	if err != nil || p.links > 0 || !mayBlock {
		return err
	}
	blocked := slices.DeleteFunc(p.abandoned(), func(url string) bool { return !p.chromium.stalled.has(url) })
	if len(blocked) == 0 {
		return nil
	}
	p.chromium.stalled.set(blocked, false)
	return p.loadOnce(ctx, false)
}

func (p *Page) loadOnce(ctx context.Context, mayBlock bool) error {
	t := p.tab
	t.shell, t.unfinished = "", false
	t.wear += loadWear
	p.startTrip(false)
	ctx, cancel := t.bound(ctx, p.trip)
	defer cancel()

	err := p.navigate(ctx)
	if err == nil {
		err = p.waitUntilReady(ctx, &wait{mayBlock: mayBlock})
	}
	if cause := context.Cause(p.trip.life); cause != nil {
		err = cause
	}
	t.mu.Lock()
	report := &p.plan.Report
	*report = visit.Report{Document: p.trip.response, IsPage: true, Navigated: p.trip.documents > 1}
	t.mu.Unlock()
	if other, is := errors.AsType[*notAPage](err); is {
		report.IsPage, p.url = false, other.url
		return nil
	}
	if errors.Is(err, errEmptyErrorPage) {
		report.IsPage = false
		return nil
	}
	if err == nil && !report.Navigated {
		t.shell = p.plan.Shell
	}
	return err
}

// errEmptyErrorPage stands for the page that Chromium makes up when a failure status comes with no body.
var errEmptyErrorPage = errors.New("the server sent an error with no page")

// navigate returns when the tab has the new document.
func (p *Page) navigate(ctx context.Context) error {
	t := p.tab
	restore, err := t.prepare(ctx, p.plan.URL)
	if err != nil {
		return err
	}
	result, err := call(ctx, t.root, page.Navigate, page.NavigateParams{URL: p.plan.URL})
	if err != nil {
		return err
	}
	// A script that redirects at once can cut our own navigation short.
	if result.ErrorText != "" && (result.ErrorText != "net::ERR_ABORTED" || !p.trip.hasDocument()) {
		return navigationError(result.ErrorText)
	}
	for !p.trip.hasDocument() {
		select {
		case <-t.changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return restore()
}

// prepare readies the tab for a navigation to url, and returns what to do once that has committed.
func (t *tab) prepare(ctx context.Context, url string) (restore func() error, err error) {
	c := t.chromium
	if wanted := t.interception(); !reflect.DeepEqual(wanted, t.intercepting) {
		t.intercepting = wanted
		if err := send(ctx, t.root, fetch.Enable, wanted); err != nil {
			return nil, err
		}
	}
	// Going to another fragment of the same address would load nothing.
	address, _, hasFragment := strings.Cut(url, "#")
	if current, _, _ := strings.Cut(t.url(), "#"); hasFragment && current == address {
		if err := send(ctx, t.root, page.Navigate, page.NavigateParams{URL: "about:blank"}); err != nil {
			return nil, err
		}
	}
	c.mu.Lock()
	bypass := c.serviceWorker && !t.interceptsAll()
	c.mu.Unlock()
	if !bypass {
		return func() error { return nil }, nil
	}
	// A service worker would answer for the server and hide its status. The page's own requests may use it.
	setBypass := func(on bool) error {
		return send(ctx, t.root, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: on})
	}
	return func() error { return setBypass(false) }, setBypass(true)
}

func (t *tab) url() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.frames[0].url
}

func navigationError(code string) error {
	switch {
	case code == "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		return errEmptyErrorPage
	case code == "net::ERR_TOO_MANY_REDIRECTS":
		return visit.ErrTooManyRedirects
	case strings.HasPrefix(code, "net::ERR_CERT_"):
		return fmt.Errorf("the site's certificate is not trusted (%s): --insecure accepts it", code)
	case strings.HasPrefix(code, "net::ERR_UNSAFE_"):
		return fmt.Errorf("the browser refuses this address (%s)", code)
	case networkFaults[code] != "":
		return &visit.NetworkError{Err: fmt.Errorf("%s (%s)", networkFaults[code], code)}
	}
	return &visit.NetworkError{Err: fmt.Errorf("the page did not load (%s)", code)}
}
