package faults

import (
	"maps"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"time"
)

// A Fault is one way for a request to fail.
type Fault string

// The faults.
const (
	BadGateway  Fault = "502"
	Unavailable Fault = "503"
	Timeout     Fault = "504"
	TooMany     Fault = "429"
	RetryAfter  Fault = "429 with Retry-After"
	Reset       Fault = "reset"
	CutBody     Fault = "cut body"
)

// Faults lists every fault.
var Faults = []Fault{BadGateway, Unavailable, Timeout, TooMany, RetryAfter, Reset, CutBody}

var statuses = map[Fault]int{
	BadGateway: http.StatusBadGateway, Unavailable: http.StatusServiceUnavailable, Timeout: http.StatusGatewayTimeout,
	TooMany: http.StatusTooManyRequests, RetryAfter: http.StatusTooManyRequests,
}

// inject answers in the site's place. The fault will last for the time that is left.
func (f Fault) inject(w http.ResponseWriter, r *http.Request, site http.Handler, left time.Duration) {
	switch f {
	case Reset:
		reset(w)
		return
	case CutBody:
		cutBody(w, r, site)
		return
	case RetryAfter:
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(left.Seconds()))))
	}
	http.Error(w, http.StatusText(statuses[f]), statuses[f])
}

func reset(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // Close then sends RST.
	}
	_ = conn.Close()
}

// cutBody promises the whole body, sends half of it, and hangs up.
func cutBody(w http.ResponseWriter, r *http.Request, site http.Handler) {
	whole := httptest.NewRecorder()
	site.ServeHTTP(whole, r)
	maps.Copy(w.Header(), whole.Header())
	w.Header().Set("Content-Length", strconv.Itoa(whole.Body.Len()))
	w.WriteHeader(whole.Code)
	_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}
