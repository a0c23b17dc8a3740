package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"github.com/yoink-browser/yoink/internal/web/egress"
	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/internal/web/proxy"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// accept is Chromium's header for a document, less the image types.
const accept = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"

// A Client makes requests as one identity. It is safe for concurrent use.
type Client struct {
	identity           *identity.Identity
	timeout            time.Duration
	anywhere, confined transport
}

type transport interface {
	http.RoundTripper
	CloseIdleConnections()
}

// NewClient returns a client that gives each request the timeout, with its redirects and its body.
func NewClient(id *identity.Identity, timeout time.Duration) *Client {
	if id.Egress.Proxies != nil {
		id.Egress.Proxies.SetTimeout(timeout)
	}
	return &Client{id, timeout, id.Egress.Transport(false, id.Insecure), id.Egress.Transport(true, id.Insecure)}
}

// Close closes the idle connections.
func (c *Client) Close() {
	c.anywhere.CloseIdleConnections()
	c.confined.CloseIdleConnections()
}

// Open makes the request and follows its redirects. The caller must close the body.
func (c *Client) Open(ctx context.Context, request Request) (*Exchange, *Body, error) {
	if request.Guard.Pace != nil {
		request.Guard.Pace()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.timeout, &NetworkError{fmt.Errorf("the server did not answer within %v (%w)", c.timeout, ErrTimeout)})
	exchange, response, err := c.follow(ctx, request) //nolint:bodyclose // Body.Close does
	if err != nil {
		cancel()
		return nil, nil, err
	}
	raw := &transfer{ctx: ctx, source: response.Body}
	return exchange, &Body{Length: response.ContentLength, raw: raw, encoding: response.Header.Get("Content-Encoding"), cancel: cancel}, nil
}

func (c *Client) follow(ctx context.Context, hop Request) (*Exchange, *http.Response, error) {
	first, from := hop, hop.Source
	origin := weburl.Origin(hop.URL)
	for range 1 + MaxRedirects {
		if err := first.CheckHop(ctx, c.identity.Egress, from, hop.URL); err != nil {
			return nil, nil, err
		}
		response, err := c.send(ctx, hop)
		if err != nil {
			return nil, nil, err
		}
		exchange := &Exchange{URL: hop.URL, Status: response.StatusCode, Header: response.Header}
		if !exchange.IsRedirect() {
			return exchange, response, nil
		}
		_ = response.Body.Close() // nothing was read
		from = hop.URL
		hop.Referrer = Referrer{hop.Referrer.For(from), cmp.Or(ReferrerPolicy(response.Header.Values("Referrer-Policy")), hop.Referrer.Policy)}
		if hop.URL, err = redirectTarget(hop.URL, response.Header.Get("Location")); err == nil && hop.Guard.Redirect != nil {
			err = hop.Guard.Redirect(hop.URL)
		}
		if err != nil {
			return nil, nil, err
		}
		if exchange.Status == http.StatusSeeOther || exchange.Status < http.StatusSeeOther && hop.Method == http.MethodPost {
			hop.Method, hop.Payload = http.MethodGet, ""
		}
		if weburl.Origin(hop.URL) != origin {
			hop.Headers = nil
		}
	}
	return nil, nil, ErrTooManyRedirects
}

func redirectTarget(from, location string) (string, error) {
	target, err := weburl.Resolve(from, escapeHighBytes(location))
	if err != nil || !weburl.IsHTTP(target) {
		return "", fmt.Errorf("the server redirects to %q, which is %w", weburl.Mask(location), ErrOtherScheme)
	}
	if !strings.Contains(target, "#") {
		target += weburl.Split(from).Fragment
	}
	return target, nil
}

// escapeHighBytes keeps a Location's bytes, as a browser does, also where they are not UTF-8.
func escapeHighBytes(location string) string {
	if utf8.ValidString(location) {
		return location
	}
	var escaped []byte
	for _, b := range []byte(location) {
		if b < utf8.RuneSelf {
			escaped = append(escaped, b)
		} else {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		}
	}
	return string(escaped)
}

func (c *Client) send(ctx context.Context, hop Request) (*http.Response, error) {
	address, err := weburl.ToNet(hop.URL)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(hop.Method, http.MethodGet), "", strings.NewReader(hop.Payload))
	if err != nil {
		return nil, err
	}
	id := c.identity
	request.URL, request.Host = address, address.Host
	request.Header = http.Header{"User-Agent": {id.UserAgent}, "Accept": {accept}, "Accept-Language": {id.AcceptLanguage}}
	if cookies := id.Jar.Header(address); cookies != "" {
		request.Header.Set("Cookie", cookies)
	}
	if referrer := hop.Referrer.For(hop.URL); referrer != "" {
		request.Header.Set("Referer", referrer)
	}
	if user := address.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	maps.Copy(request.Header, id.HeadersFor(hop.URL))
	for name, values := range hop.Headers {
		request.Header[http.CanonicalHeaderKey(name)] = values
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	request.Header.Set("Accept-Encoding", "gzip")
	transport := c.anywhere
	if hop.IsConfined(ctx, id.Egress) {
		transport = c.confined
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, Explain(ctx, err)
	}
	// net/http lets a space before the colon through, as part of the name.
	for name, values := range response.Header {
		if trimmed := http.CanonicalHeaderKey(strings.TrimSpace(name)); !httpguts.ValidHeaderFieldName(name) {
			if delete(response.Header, name); httpguts.ValidHeaderFieldName(trimmed) {
				response.Header[trimmed] = append(response.Header[trimmed], values...)
			}
		}
	}
	id.Jar.Receive(address, response.Header)
	return response, nil
}

// sloppyServer matches net/http's words for responses that it refuses and a browser may read.
var sloppyServer = regexp.MustCompile(`tls: |malformed |invalid (header|response|byte in chunk)|bad Content-Length|transfer encoding|chunked (encoding|line)|multiple Content-Length|PROTOCOL_ERROR|headers exceeded`)

// Explain gives the error of a connection its type, which says whether another try may work.
func Explain(ctx context.Context, err error) error {
	if errors.Is(err, proxy.ErrSilent) && errors.Is(context.Cause(ctx), ErrTimeout) {
		return &NetworkError{fmt.Errorf("%w in the time given (%w)", err, ErrTimeout)}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if refusal, is := errors.AsType[*proxy.RefusedError](err); is {
		return refusal
	}
	if errors.Is(err, proxy.ErrForbidden) || errors.Is(err, egress.ErrPrivate) || errors.Is(err, egress.ErrNotArchived) {
		return err
	}
	if invalid, is := errors.AsType[*tls.CertificateVerificationError](err); is {
		return fmt.Errorf("%w, the site's certificate is not trusted (%w): Identity.Insecure accepts it", ErrNeedsBrowser, invalid.Err)
	}
	if _, is := errors.AsType[tls.RecordHeaderError](err); is {
		return errors.New("the server does not speak https on this port: write the URL with http://")
	}
	// crypto/tls and net/http have no types for these errors.
	if sloppyServer.MatchString(err.Error()) {
		err = fmt.Errorf("%w: %w", ErrNeedsBrowser, err)
	}
	if errors.Is(err, io.EOF) {
		err = errors.New("the server hung up without an answer")
	}
	return &NetworkError{Err: err}
}
