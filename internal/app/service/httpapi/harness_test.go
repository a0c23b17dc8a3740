package httpapi

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/internal/app/service"
	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
	"github.com/yoink-browser/yoink/internal/app/service/jobs"
	"github.com/yoink-browser/yoink/internal/testsite"
)

// A setup says how to start a server. Only its public sites can be dialled.
type setup struct {
	service.Options
	public     []*testsite.Site
	token, dir string
	keep       time.Duration
	warm       bool
}

type server struct {
	*testing.T
	url     string
	stop    func()
	service *service.Service
	// log can be read after stop.
	log *strings.Builder
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T, s setup) *server {
	t.Helper()
	log := new(strings.Builder)
	s.Log = slog.New(slog.NewTextHandler(io.MultiWriter(t.Output(), log), nil))
	s.IsPublic = func(address netip.AddrPort) bool {
		return address.Addr().IsLoopback() && slices.ContainsFunc(s.public, func(site *testsite.Site) bool {
			return must(url.Parse(site.URL)).Port() == fmt.Sprint(address.Port())
		})
	}
	if s.dir == "" {
		s.dir = t.TempDir()
	}
	if s.keep == 0 {
		s.keep = time.Hour
	}
	svc := must(service.New(s.Options))
	t.Cleanup(svc.Close)
	if s.warm {
		if err := svc.Warm(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	api := API{Service: svc, Jobs: must(svc.OpenJobs(s.dir, s.keep)), Token: s.token, Version: "test", Log: s.Log}
	listener := must(Listen("127.0.0.1:0", s.token))
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- api.Serve(ctx, listener) }()
	stop := sync.OnceFunc(func() {
		cancel()
		if served, closed := <-served, api.Jobs.Close(); served != nil || closed != nil {
			t.Error(served, closed)
		}
	})
	t.Cleanup(stop)
	return &server{t, "http://" + listener.Addr().String(), stop, svc, log}
}

type answer struct {
	status int
	header http.Header
	body   string
}

// send takes headers as name and value in turn. A request that fails has the status 0.
func (s *server) send(ctx context.Context, method, path, body string, headers ...string) answer {
	request := must(http.NewRequestWithContext(ctx, method, s.url+strings.TrimPrefix(path, s.url), strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer{body: err.Error()}
	}
	defer response.Body.Close()
	read, _ := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, string(read)}
}

func (s *server) get(path string) answer { return s.send(s.Context(), "GET", path, "") }

func (s *server) post(path, format string, args ...any) answer {
	return s.send(s.Context(), "POST", path, fmt.Sprintf(format, args...))
}

func (s *server) expect(got answer, status int, parts ...string) {
	s.Helper()
	if got.status != status || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(got.body, part) }) {
		s.Errorf("got %d %.2000s\nwant %d with %q", got.status, got.body, status, parts)
	}
}

func decoded[T any](s *server, got answer) (value T) {
	s.Helper()
	if err := json.Unmarshal([]byte(got.body), &value); err != nil || got.status != http.StatusOK {
		s.Fatalf("got %d %s", got.status, got.body)
	}
	return value
}

func (s *server) scrape(url, options string) *firecrawl.Document {
	s.Helper()
	return decoded[scraped](s, s.post("/v2/scrape", `{"url": %q, "timeout": 120000 %s}`, url, options)).Data
}

func (s *server) await(what string, holds func() bool) {
	s.Helper()
	testsite.Await(s.T, 2*time.Minute, what, holds)
}

// finished waits for a job's end, and returns its status with the URL of every document.
func (s *server) finished(path string) (status jobs.Status, urls []string) {
	s.Helper()
	s.await("the job is over", func() bool {
		status = decoded[jobs.Status](s, s.get(path+"?limit=3"))
		return status.Status != jobs.Scraping
	})
	for page := status; ; page = decoded[jobs.Status](s, s.get(page.Next)) {
		for _, doc := range page.Data {
			urls = append(urls, doc.Metadata["sourceURL"].(string))
		}
		if slices.Sort(urls); page.Next == "" {
			return status, urls
		}
	}
}

// held answers once release is called, or its client has gone.
func held(page any) (handler http.HandlerFunc, release func()) {
	released := make(chan struct{})
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
			testsite.Serve(w, r, page)
		case <-r.Context().Done():
		}
	}, func() { close(released) }
}
