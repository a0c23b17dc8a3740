package load

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"strings"
	"syscall"
	"time"

	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/internal/web/private"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// accept is Chromium's header for a document, less the image types.
const accept = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"

type dialGuardKey struct{}

func newTransport(id *identity.Identity) *http.Transport {
	dialer := &net.Dialer{Timeout: time.Minute}
	if id.Proxy == nil {
		// Judging the address that is really dialled leaves a name no chance to resolve differently the second time.
		dialer.ControlContext = func(ctx context.Context, _, address string, _ syscall.RawConn) error {
			judge, _ := ctx.Value(dialGuardKey{}).(func(netip.Addr) error)
			target, err := netip.ParseAddrPort(address)
			if judge == nil || err != nil {
				return err
			}
			if err := judge(target.Addr()); err != nil {
				return &refusedDial{err}
			}
			return nil
		}
	}
	return &http.Transport{
		Proxy:               http.ProxyURL(id.Proxy),
		DialContext:         dialer.DialContext,
		TLSClientConfig:     &tls.Config{InsecureSkipVerify: id.Insecure},
		TLSHandshakeTimeout: time.Minute,
		ForceAttemptHTTP2:   true,
		MaxIdleConns:        256,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     30 * time.Second,
	}
}

type refusedDial struct{ error }

// errPlainHTTPFailed marks a fault that a browser might not have.
var errPlainHTTPFailed = errors.New("without a browser")

// send makes the plan's request and follows its redirects. It returns the last response and its URL.
func (l *Loader) send(ctx context.Context, plan visit.Plan) (*http.Response, string, error) {
	ctx = context.WithValue(ctx, dialGuardKey{}, plan.Guard.Dial)
	origin := weburl.Origin(plan.URL)
	if plan.Guard.Sending != nil {
		plan.Guard.Sending()
	}
	for range 1 + visit.MaxRedirects {
		response, err := l.sendOnce(ctx, plan)
		if err != nil || !visit.IsRedirect(response.StatusCode, response.Header) {
			return response, plan.URL, err
		}
		_ = response.Body.Close() // nothing was read
		if plan.URL, err = redirectTarget(plan.URL, response.Header.Get("Location")); err != nil {
			return nil, "", err
		}
		if plan.Guard.Redirect != nil {
			if err := plan.Guard.Redirect(plan.URL); err != nil {
				return nil, "", err
			}
		}
		if response.StatusCode == http.StatusSeeOther || response.StatusCode < http.StatusSeeOther && plan.Method == http.MethodPost {
			plan.Method, plan.Payload = http.MethodGet, ""
		}
		if weburl.Origin(plan.URL) != origin {
			plan.Headers = nil
		}
	}
	return nil, "", visit.ErrTooManyRedirects
}

func redirectTarget(from, location string) (string, error) {
	target, err := weburl.Resolve(from, location)
	if err != nil || !weburl.IsHTTP(target) {
		return "", fmt.Errorf("the server redirects to %q, which is not an http or https URL", weburl.Mask(location))
	}
	if !strings.Contains(target, "#") {
		target += weburl.Split(from).Fragment
	}
	return target, nil
}

func (l *Loader) sendOnce(ctx context.Context, plan visit.Plan) (*http.Response, error) {
	address, err := weburl.ToNet(plan.URL)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(plan.Method, http.MethodGet), "", strings.NewReader(plan.Payload))
	if err != nil {
		return nil, err
	}
	id := l.identity
	request.URL, request.Host = address, address.Host
	if id.Proxy == nil || id.Proxy.Scheme == "socks5" || address.Scheme == "https" {
		request.URL = weburl.OriginForm(address)
	}
	request.Header = http.Header{"User-Agent": {id.UserAgent}, "Accept": {accept}, "Accept-Language": {identity.AcceptLanguage}}
	if cookies := id.Jar.Header(address); cookies != "" {
		request.Header.Set("Cookie", cookies)
	}
	if user := address.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	maps.Copy(request.Header, id.HeadersFor(plan.URL))
	for name, values := range plan.Headers {
		request.Header[http.CanonicalHeaderKey(name)] = values
	}
	// net/http decodes only what it has asked for itself.
	request.Header.Del("Accept-Encoding")
	response, err := l.transport.RoundTrip(request)
	if err != nil {
		return nil, explainFault(ctx, err)
	}
	id.Jar.Receive(address, response.Header)
	return response, nil
}

func explainFault(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if refused, is := errors.AsType[*refusedDial](err); is {
		return refused.error
	}
	if invalid, is := errors.AsType[*tls.CertificateVerificationError](err); is {
		return fmt.Errorf("%w, the site's certificate is not trusted (%w): --insecure accepts it", errPlainHTTPFailed, invalid.Err)
	}
	if _, is := errors.AsType[tls.RecordHeaderError](err); is {
		return errors.New("the server does not speak https on this port: write the URL with http://")
	}
	// crypto/tls has no type for most of its errors.
	if strings.Contains(err.Error(), "tls: ") {
		err = fmt.Errorf("%w: %w", errPlainHTTPFailed, err)
	}
	if errors.Is(err, io.EOF) {
		err = errors.New("the server hung up without an answer")
	}
	return &visit.NetworkError{Err: err}
}

func (l *Loader) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := l.options.Browser.Timeout
	return context.WithTimeoutCause(ctx, timeout, &visit.NetworkError{Err: fmt.Errorf("the server did not answer within %v (--timeout)", timeout)})
}

// fetch gets a document over plain HTTP. A response that is no page has no body.
func (l *Loader) fetch(ctx context.Context, plan visit.Plan) (document *visit.Document, url string, err error) {
	ctx, cancel := l.withTimeout(ctx)
	defer cancel()
	var peer netip.AddrPort
	response, url, err := l.send(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		peer, _ = netip.ParseAddrPort(info.Conn.RemoteAddr().String()) // it is a TCP address
	}}), plan)
	if err != nil {
		return nil, "", err
	}
	defer response.Body.Close()
	document = &visit.Document{Status: response.StatusCode, Header: response.Header, Private: l.identity.Proxy == nil && private.Is(peer.Addr())}
	if !visit.IsPage(document.Status, document.Header) {
		return document, url, nil
	}
	if encoding := document.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return nil, "", fmt.Errorf("%w, the server's %q encoding can't be read", errPlainHTTPFailed, encoding)
	}
	body := bufio.NewReader(response.Body)
	if document.Header.Get("Content-Type") == "" {
		start, _ := body.Peek(512) // a fault shows again in the read below
		if !strings.HasPrefix(http.DetectContentType(start), "text/") {
			return document, url, nil
		}
	}
	if response.ContentLength > plan.MaxSize {
		return nil, "", visit.TooLarge(plan.MaxSize)
	}
	if document.Body, err = io.ReadAll(io.LimitReader(body, plan.MaxSize+1)); err != nil {
		return nil, "", explainFault(ctx, err)
	}
	if int64(len(document.Body)) > plan.MaxSize {
		return nil, "", visit.TooLarge(plan.MaxSize)
	}
	return document, url, nil
}
