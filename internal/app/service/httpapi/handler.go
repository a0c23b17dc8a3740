// Package httpapi serves a Service over HTTP: Firecrawl's routes, /v1/extract, MCP, and the routes for operators.
package httpapi

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/yoink-browser/yoink/internal/app/service"
	"github.com/yoink-browser/yoink/internal/app/service/jobs"
	"github.com/yoink-browser/yoink/internal/app/service/mcptools"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
	"github.com/yoink-browser/yoink/internal/plainjson"
)

const (
	maxBodySize = 2 << 20
	// transferTimeout is for a caller to send its body, and again to take the answer.
	transferTimeout   = time.Minute
	retryAfterSeconds = 2
)

// An API is a Service, and who may call it.
type API struct {
	Service *service.Service
	Jobs    *jobs.Manager
	// Token may be empty on loopback.
	Token, Version string
	Log            *slog.Logger
}

// Handler may be called once for a Service.
func (a API) Handler() http.Handler {
	mux, routes := http.NewServeMux(), a.routes()
	for _, route := range routes {
		mux.HandleFunc(route.method+" "+route.path, func(w http.ResponseWriter, r *http.Request) {
			if answer, err := route.handle(w, r); !errors.Is(err, errAnswered) {
				a.reply(w, r, answer, err)
			}
		})
	}
	mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, r *http.Request) {
		document, err := openAPI(routes, a.Version)
		a.reply(w, r, document, err)
	})
	operators := a.Service.Metrics.Handler()
	mux.Handle("GET /healthz", operators)
	mux.Handle("GET /metrics", operators)
	mux.Handle("/mcp", mcptools.New(a.Service, a.Version).Handler(maxBodySize))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { a.reply(w, r, nil, unknownRoute(r)) })

	metric := promauto.With(a.Service.Metrics.Registry)
	metric.NewGaugeFunc(prometheus.GaugeOpts{Name: "yoink_unfinished_jobs", Help: "Jobs that are running or waiting."}, func() float64 { return float64(len(a.Jobs.Unfinished())) })
	requests := metric.NewCounterVec(prometheus.CounterOpts{Name: "yoink_http_requests_total", Help: "Requests to the service, by the status of the answer."}, []string{"code"})
	return promhttp.InstrumentHandlerCounter(requests, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := admit(r, a.Token); err != nil && r.URL.Path != "/healthz" {
			a.reply(w, r, nil, err)
			return
		}
		mux.ServeHTTP(w, r)
	}))
}

// A failure is the body of every error.
type failure struct {
	Success bool   `json:"success"`
	Error   string `json:"error"`
	Code    string `json:"code"`
}

// statusHungUp is nginx's status for a caller that has gone. Only the metrics see it.
const statusHungUp = 499

func (a API) reply(w http.ResponseWriter, r *http.Request, answer any, err error) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(transferTimeout)) // a dead connection fails the write
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if err != nil {
		p := *problem.Of(err)
		switch {
		case r.Context().Err() != nil:
			p.Status = statusHungUp
		case p.Status == http.StatusTooManyRequests:
			w.Header().Set("Retry-After", strconv.Itoa(retryAfterSeconds))
		case p.Status == http.StatusUnauthorized:
			w.Header().Set("WWW-Authenticate", "Bearer")
		case p.Status >= http.StatusInternalServerError:
			a.Log.Error(p.Message, "route", r.Pattern)
		}
		w.WriteHeader(p.Status)
		answer = failure{Error: p.Message, Code: p.Code}
	}
	encoded, _ := plainjson.Marshal(answer) // answers are plain data
	_, _ = w.Write(append(encoded, '\n'))   // the caller has gone
}

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodySize))
	if _, is := errors.AsType[*http.MaxBytesError](err); is {
		return nil, problem.New(http.StatusRequestEntityTooLarge, "BAD_REQUEST", "the body is larger than the limit of %d MiB", maxBodySize>>20)
	} else if err != nil {
		return nil, problem.BadRequest("reading the body: %v", err)
	}
	return body, nil
}
