package replay

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"regexp"
	"strconv"
	"strings"

	"github.com/yoink-browser/yoink/internal/warc"
	"github.com/yoink-browser/yoink/internal/web/egress"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// mostInMemory is the largest body that is read before it is sent.
const mostInMemory = 4 << 20

// staleHeaders were about the first connection, or about a time that is over.
var staleHeaders = []string{"Connection", "Keep-Alive", "Transfer-Encoding", "Date", "Age", "Retry-After", "Alt-Svc", "Strict-Transport-Security"}

var (
	chunkSize     = regexp.MustCompile(`^[0-9a-fA-F]+[ \t]*(;[^\n]*)?\r\n`)
	jsonpCallback = regexp.MustCompile(`jQuery\d+_\d+`)
)

func (a *Archive) respond(request *http.Request, at place) (*http.Response, error) {
	record, err := warc.ReadAt(a.files[at.File], at.Offset)
	if err != nil {
		return nil, err
	}
	if record.Header.Get("Content-Type") == warc.FailureType {
		return nil, failAgain(request.Context(), record.Block)
	}
	response := &http.Response{Request: request, ProtoMajor: 1, ProtoMinor: 1, ContentLength: -1}
	response.StatusCode, response.Header = warc.ReadResponse(record.Block)
	stored := response.Header
	if record.Type() == "revisit" {
		if record, err = a.original(record); err != nil {
			return nil, err
		}
		var status int
		status, stored = warc.ReadResponse(record.Block)
		if response.StatusCode == 0 || response.StatusCode == http.StatusNotModified {
			response.StatusCode, response.Header = status, stored
		}
	}
	body := io.Reader(record.Block)
	// Some tools keep the header though they store the body joined.
	if start, _ := record.Block.Peek(256); strings.EqualFold(stored.Get("Transfer-Encoding"), "chunked") && chunkSize.Match(start) {
		body = httputil.NewChunkedReader(body)
	}
	for _, name := range staleHeaders {
		response.Header.Del(name)
	}
	if request.Method == http.MethodHead {
		response.Body = http.NoBody
		return response, nil
	}
	return response, a.setBody(response, body, record.Header.Get("WARC-Truncated"))
}

func (a *Archive) original(revisit *warc.Record) (*warc.Record, error) {
	known, err := a.lookUp(payloadKey(revisit.Header.Get("WARC-Payload-Digest")))
	if len(known.List) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("the body of %s is %w", revisit.URL(), egress.ErrNotArchived))
	}
	return warc.ReadAt(a.files[known.List[0].File], known.List[0].Offset)
}

func (a *Archive) setBody(response *http.Response, body io.Reader, truncated string) error {
	start, err := io.ReadAll(io.LimitReader(body, mostInMemory))
	if err != nil {
		return fmt.Errorf("a whole body for %s is %w: %w", weburl.FromNet(response.Request.URL), egress.ErrNotArchived, err)
	}
	if callback := jsonpCallback.FindString(response.Request.URL.RawQuery); callback != "" {
		start = jsonpCallback.ReplaceAllLiteral(start, []byte(callback))
	}
	if !bytes.Contains(start[:min(len(start), 512)], []byte{0}) {
		a.recent.add(start)
	}
	parts := []io.Reader{bytes.NewReader(start), body}
	switch {
	case truncated != "":
		parts = append(parts, ending{response.Request.Context(), truncated})
	case len(start) < mostInMemory:
		response.ContentLength = int64(len(start))
		if response.Header.Get("Content-Length") != "" {
			response.Header.Set("Content-Length", strconv.Itoa(len(start)))
		}
	}
	response.Body = io.NopCloser(io.MultiReader(parts...))
	return nil
}

// failAgain does what a request with no response did: it fails, or it lasts until the page gives up on it.
func failAgain(ctx context.Context, block *bufio.Reader) error {
	message, _ := io.ReadAll(io.LimitReader(block, 1024)) // the record has been read before
	if len(message) == 0 {
		<-ctx.Done()
		return context.Cause(ctx)
	}
	return errors.New(string(message))
}

// An ending follows a body that is not whole.
type ending struct {
	ctx    context.Context
	reason string
}

func (e ending) Read([]byte) (int, error) {
	// A stream that was still open when its page closed is so again.
	if e.reason == "time" {
		<-e.ctx.Done()
		return 0, context.Cause(e.ctx)
	}
	return 0, fmt.Errorf("the rest of the response is %w", egress.ErrNotArchived)
}
