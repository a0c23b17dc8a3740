package warc

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"net/textproto"
	"strconv"
	"strings"
	"time"
)

// The types of our own metadata records.
const (
	// PageType has a Page, and StorageType the storage that an app needs in order to start.
	PageType    = "application/vnd.yoink-browser.page+json"
	StorageType = "application/vnd.yoink-browser.storage+json"
	// FailureType has the error of a request that got no response. It is empty if the page gave up on it.
	FailureType = "application/vnd.yoink-browser.failure"
)

// MostRequestBytes is as much of a request's body as is kept and compared.
const MostRequestBytes = 1 << 20

// A Page is one that has a record in the crawl, as a WACZ lists it.
type Page struct {
	URL   string    `json:"url"`
	Title string    `json:"title"`
	Time  time.Time `json:"ts"`
}

// An Exchange is a response, a revisit or a failure, with its request. One with no request record was a plain GET.
type Exchange struct {
	URL          string
	Time         time.Time
	Offset, Size int64
	// Status is 0 for a failure, and for a revisit that has no head of its own.
	Status      int
	ContentType string
	// Digest is of the payload.
	Digest               string
	IsRevisit, Truncated bool
	Request              Request
}

// A Request is what tells two exchanges at one address apart.
type Request struct {
	Method string
	Header http.Header
	Body   []byte
}

// A half is a request or an answer that may yet meet the other.
type half struct {
	Exchange
	isRequest  bool
	id, linkTo string
}

// Exchanges calls each with every HTTP exchange, and other with each other record. other may be nil.
func Exchanges(file *io.SectionReader, each func(Exchange) error, other func(*Record) error) error {
	var waiting, current *half
	flush := func() error {
		done := waiting
		waiting = nil
		if done == nil || done.isRequest {
			return nil
		}
		return each(done.Exchange)
	}
	read := func(r *Record) error {
		current = halfOf(r)
		if current == nil && other != nil {
			return other(r)
		}
		return nil
	}
	// Some tools write the request first, and some the response.
	whole := func(_ *Record, size int64) error {
		if current == nil {
			return nil
		}
		current.Size = size
		if waiting == nil || !waiting.goesWith(current) {
			err := flush()
			waiting = current
			return err
		}
		if waiting.isRequest {
			waiting, current = current, waiting
		}
		waiting.Request = current.Request
		return flush()
	}
	if err := Scan(file, read, whole); err != nil {
		return err
	}
	return flush()
}

func (h *half) goesWith(next *half) bool {
	isLinked := h.linkTo == next.id || next.linkTo == h.id || h.linkTo+next.linkTo == ""
	return h.isRequest != next.isRequest && h.URL == next.URL && isLinked
}

// halfOf returns nil for a record that is not of HTTP, or whose message can't be read.
func halfOf(r *Record) *half {
	h := &half{id: r.Header.Get("WARC-Record-ID"), linkTo: r.Header.Get("WARC-Concurrent-To"), Exchange: Exchange{
		URL: r.URL(), Time: r.Time(), Offset: r.Offset, Digest: r.Header.Get("WARC-Payload-Digest"),
		IsRevisit: r.Type() == "revisit", Truncated: r.Header.Get("WARC-Truncated") != "",
		Request: Request{Method: http.MethodGet, Header: http.Header{}},
	}}
	switch {
	case !strings.HasPrefix(h.URL, "http"):
		return nil
	case r.Header.Get("Content-Type") == FailureType:
	case r.Type() == "request":
		first, header := readMessage(r.Block)
		if len(first) == 0 {
			return nil
		}
		body, _ := io.ReadAll(io.LimitReader(r.Block, MostRequestBytes)) // Scan finds any damage
		h.isRequest, h.Request = true, Request{first[0], header, body}
	case r.Type() == "response" || h.IsRevisit:
		status, header := ReadResponse(r.Block)
		if status == 0 && !h.IsRevisit {
			return nil
		}
		h.Status, h.ContentType = status, header.Get("Content-Type")
	default:
		return nil
	}
	return h
}

// ReadResponse reads a response's head, and leaves its body as it was stored. The status is 0 if there is no such head.
// net/http would refuse the HTTP/2 that some tools write there, and trust lengths that no longer hold.
func ReadResponse(block *bufio.Reader) (status int, header http.Header) {
	first, header := readMessage(block)
	if len(first) >= 2 && strings.HasPrefix(first[0], "HTTP/") {
		status, _ = strconv.Atoi(first[1])
	}
	if status < http.StatusOK || status > 999 {
		return 0, header
	}
	return status, header
}

// readMessage returns the words of a message's first line, and its headers up to the first bad one.
func readMessage(block *bufio.Reader) (first []string, header http.Header) {
	head, _ := ReadHead(block) // with none, there are no words
	line, rest, _ := bytes.Cut(head, []byte("\n"))
	fields, _ := textproto.NewReader(bufio.NewReaderSize(bytes.NewReader(rest), len(rest))).ReadMIMEHeader()
	if fields == nil {
		fields = textproto.MIMEHeader{}
	}
	return strings.Fields(string(line)), http.Header(fields)
}
