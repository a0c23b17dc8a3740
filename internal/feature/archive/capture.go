package archive

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/internal/warc"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// keptRequestHeaders are those that tell requests apart. Any other may be a login.
var keptRequestHeaders = []string{"Accept", "Accept-Language", "Content-Type", "Origin", "Range", "Referer", "User-Agent"}

var (
	droppedResponseHeaders = []string{"Set-Cookie", "Set-Cookie2", "Authorization", "Authentication-Info", "Connection", "Keep-Alive"}
	textual                = regexp.MustCompile(`(?i)^text/|json|xml|javascript|x-www-form|^$`)
	media                  = regexp.MustCompile(`(?i)^(image|audio|video|font)/`)
)

// intercept makes a request, and has its exchange written by the time that its body has been read.
func (a *Archive) intercept(request *http.Request, next http.RoundTripper) (*http.Response, error) {
	href := weburl.FromNet(request.URL)
	switch {
	case request.Header.Get("Upgrade") != "":
		return next.RoundTrip(request)
	case a.identity.SigningIn.Load() && !strings.HasSuffix(href, "/robots.txt"):
		return a.passUnseen(request, next)
	}
	a.learnFrom(request.Header, href)
	request = request.Clone(request.Context())
	request.Header.Set("Accept-Encoding", "gzip")
	c := &capture{archive: a, ctx: request.Context(), Capture: warc.Capture{URL: href, Time: time.Now(), Request: takeRequest(request)}}
	response, err := next.RoundTrip(request)
	if err != nil {
		if !errors.Is(context.Cause(c.ctx), context.Canceled) {
			c.Failure = err.Error()
		}
		c.finish("")
		return nil, err
	}
	a.learnFrom(response.Header, "")
	// The browser has that body in its cache, and so the archive has it too.
	if response.StatusCode == http.StatusNotModified {
		return response, nil
	}
	c.tap(response)
	return response, nil
}

// passUnseen is for the sign-in's own exchanges. What they bring must not stay in the cache, or no later page would fetch it.
func (a *Archive) passUnseen(request *http.Request, next http.RoundTripper) (*http.Response, error) {
	response, err := next.RoundTrip(request)
	if err == nil {
		a.learnFrom(response.Header, "")
		response.Header.Set("Cache-Control", "no-store")
	}
	return response, err
}

func (a *Archive) learnFrom(header http.Header, href string) {
	if !a.LoggedIn {
		return
	}
	var given http.Header
	if href != "" {
		given = a.identity.HeadersFor(href)
	}
	a.secrets.learnFrom(header, given)
}

// takeRequest returns what is kept of a request, and leaves its body to be sent.
func takeRequest(request *http.Request) warc.Request {
	kept := warc.Request{Method: request.Method, Header: http.Header{}}
	for _, name := range keptRequestHeaders {
		if value := request.Header.Get(name); value != "" {
			kept.Header.Set(name, value)
		}
	}
	if request.Body != nil && request.Body != http.NoBody {
		kept.Body, _ = io.ReadAll(io.LimitReader(request.Body, warc.MostRequestBytes)) // a fault shows again when the rest is sent
		request.Body = struct {
			io.Reader
			io.Closer
		}{io.MultiReader(bytes.NewReader(kept.Body), request.Body), request.Body}
		kept.Header.Set("Content-Length", strconv.Itoa(len(kept.Body)))
	}
	return kept
}

// A capture is a response's body, which keeps what passes through it.
type capture struct {
	warc.Capture
	archive *Archive
	ctx     context.Context

	source   io.ReadCloser
	decoded  io.Reader
	isZipped bool
	length   int64
	kept     spool
	finished bool
}

// tap has a response's body pass through the capture. Text is unpacked, so that it can be searched for secrets.
func (c *capture) tap(response *http.Response) {
	c.source, c.decoded, c.length, c.kept.dir = response.Body, response.Body, response.ContentLength, c.archive.dir.Path
	if strings.EqualFold(response.Header.Get("Content-Encoding"), "gzip") && textual.MatchString(response.Header.Get("Content-Type")) {
		c.isZipped, c.length, response.ContentLength = true, -1, -1
		response.Header.Del("Content-Encoding")
		response.Header.Del("Content-Length")
	}
	c.Status, c.Header, response.Body = response.StatusCode, response.Header.Clone(), c
	if c.length == 0 || c.Request.Method == http.MethodHead {
		c.finish("")
	}
}

func (c *capture) Read(into []byte) (n int, err error) {
	if c.isZipped {
		c.isZipped = false
		c.decoded = unzip(c.source)
	}
	n, err = c.decoded.Read(into)
	if c.finished {
		return n, err
	}
	switch fits := c.kept.write(into[:n]); {
	case !fits:
		c.finish("length")
	// The reader may act on the last byte, and never ask for the end.
	case err == io.EOF || c.kept.size == c.length:
		c.finish("")
	case err != nil && c.ctx.Err() != nil:
		c.finish("time")
	case err != nil:
		c.finish("disconnect")
	}
	return n, err
}

func unzip(source io.Reader) io.Reader {
	unzipped, err := gzip.NewReader(source)
	if err != nil {
		return failedReader{err}
	}
	unzipped.Multistream(false)
	return unzipped
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// mostUnread is the largest body that is fetched for the archive alone, such as a PDF's that the crawl did not read.
const mostUnread = 16 << 20

func (c *capture) Close() error {
	if !c.finished && c.length <= mostUnread && !strings.Contains(c.Header.Get("Content-Type"), "event-stream") {
		_, _ = io.CopyN(io.Discard, c, mostUnread) // Read notes how it ends
	}
	if c.ctx.Err() != nil {
		c.finish("time")
	}
	c.finish("length")
	return c.source.Close()
}

// finish writes the exchange, once. A failure to do so stays with the Writer, and ends the run.
func (c *capture) finish(truncated string) {
	if c.finished {
		return
	}
	c.finished, c.Truncated = true, truncated
	a := c.archive
	defer c.kept.close()
	c.Body = c.kept.content()
	for _, name := range droppedResponseHeaders {
		c.Header.Del(name)
	}
	if a.LoggedIn {
		c.scrub()
	}
	a.write(c.Capture, c.kept.err)
}

// mostScrubbed bounds the memory for one text. Of a longer one, a run with a login keeps only the start.
// Any other body is searched if it is small enough to be an app's data.
const mostScrubbed, largestData = 64 << 20, 4 << 20

const smallestBundle = 32 << 10

func (c *capture) scrub() {
	s, kind := c.archive.secrets, c.Header.Get("Content-Type")
	s.learnFromText(c.Request.Body)
	if c.Status != 0 && (textual.MatchString(kind) || !media.MatchString(kind) && c.Body.Size() <= largestData) {
		text, _ := io.ReadAll(io.LimitReader(c.Body, mostScrubbed)) // it has just been written
		if int64(len(text)) < c.Body.Size() {
			c.Truncated = "length"
		}
		// A bundle's keys are every visitor's, and a page may check its hash.
		if !strings.Contains(kind, "javascript") || len(text) < smallestBundle {
			s.learnFromText(text)
		}
		c.Body = io.NewSectionReader(bytes.NewReader(s.scrub(text)), 0, int64(len(text)))
	}
	c.URL, c.Failure, c.Request.Body = s.scrubString(c.URL), s.scrubString(c.Failure), s.scrub(c.Request.Body)
	for _, header := range []http.Header{c.Header, c.Request.Header} {
		for _, values := range header {
			for i, value := range values {
				values[i] = s.scrubString(value)
			}
		}
	}
}
