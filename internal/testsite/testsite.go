// Package testsite serves made-up sites on loopback, for tests.
package testsite

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Pages maps a path, with or without its query, to a string of HTML or an http.HandlerFunc. "*" takes the rest.
type Pages map[string]any

// A Hit is a request that a site got.
type Hit struct {
	Method, Path, Body string
	Header             http.Header
	At                 time.Time
}

// A Site is one server. It stops when the test ends.
type Site struct {
	URL string

	mu    sync.Mutex
	pages Pages
	hits  []Hit
}

// New serves pages at 127.0.0.1.
func New(t testing.TB, pages Pages) *Site { return start(t, pages, httptest.NewServer) }

// NewTLS serves pages with a certificate that nobody trusts.
func NewTLS(t testing.TB, pages Pages) *Site { return start(t, pages, httptest.NewTLSServer) }

// NewOther serves pages at localhost, which is another site than New's.
func NewOther(t testing.TB, pages Pages) *Site {
	s := New(t, pages)
	s.URL = strings.Replace(s.URL, "127.0.0.1", "localhost", 1)
	return s
}

func start(t testing.TB, pages Pages, serve func(http.Handler) *httptest.Server) *Site {
	s := &Site{pages: Pages{}}
	s.Add(pages)
	server := serve(s)
	t.Cleanup(func() {
		_ = server.Listener.Close() // so that no new request can keep Close waiting
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

// Add adds or replaces pages.
func (s *Site) Add(pages Pages) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.Copy(s.pages, pages)
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	s.hits = append(s.hits, Hit{r.Method, r.RequestURI, string(body), r.Header, time.Now()})
	page := s.pages[r.RequestURI]
	if page == nil {
		page = s.pages[r.URL.Path]
	}
	if page == nil && r.URL.Path != "/robots.txt" && r.URL.Path != "/favicon.ico" {
		page = s.pages["*"]
	}
	s.mu.Unlock()
	Serve(w, r, page)
}

// Serve answers with one of the values that Pages takes, or with 404 for nil.
func Serve(w http.ResponseWriter, r *http.Request, page any) {
	switch page := page.(type) {
	case string:
		Reply(http.StatusOK, page)(w, r)
	case http.HandlerFunc:
		page(w, r)
	default:
		http.NotFound(w, r)
	}
}

// Hits returns the requests for a path and query, or for "" all of them.
func (s *Site) Hits(path string) []Hit {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.hits), func(hit Hit) bool { return path != "" && hit.Path != path })
}

// Short returns the URLs less the site's origin, where they have it.
func (s *Site) Short(urls ...string) []string {
	short := make([]string, len(urls))
	for i, url := range urls {
		short[i] = strings.TrimPrefix(url, s.URL)
	}
	return short
}

// Reply answers with HTML, unless the headers, given as name and value in turn, say otherwise.
func Reply(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Script answers with JavaScript.
func Script(source string) http.HandlerFunc {
	return Reply(http.StatusOK, source, "Content-Type", "text/javascript")
}

// Redirect answers with a 302.
func Redirect(to string) http.HandlerFunc { return Reply(http.StatusFound, "", "Location", to) }

// By picks the page for each request.
func By(choose func(*http.Request) any) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { Serve(w, r, choose(r)) }
}

// After answers late.
func After(delay time.Duration, page any) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(delay):
			Serve(w, r, page)
		case <-r.Context().Done():
		}
	}
}

// Never does not answer.
var Never = After(time.Hour, nil)

// Drip sends each part after a pause, and then keeps the response open.
func Drip(contentType string, pause time.Duration, parts ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", contentType)
		for _, part := range parts {
			w.(http.Flusher).Flush()
			time.Sleep(pause)
			_, _ = io.WriteString(w, part)
		}
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}
}

// Links returns an anchor for each href.
func Links(hrefs ...string) string {
	var html strings.Builder
	for _, href := range hrefs {
		fmt.Fprintf(&html, `<a href="%s">link</a>`, href)
	}
	return html.String()
}

// App returns a page that runs script after its body. The script can call link(href, parent) and get(url).
func App(body, script string) string {
	return `<!doctype html><title>app</title><body>` + body + `<script>
const link = (href, parent = document.body) => parent.appendChild(Object.assign(document.createElement("a"), {href, textContent: href}));
const get = (url) => fetch(url).then((response) => response.text());
` + script + `</script>`
}

// Numbered returns prefix followed by each number below n.
func Numbered(prefix string, n int) []string {
	paths := make([]string, n)
	for i := range paths {
		paths[i] = fmt.Sprint(prefix, i)
	}
	return paths
}

// WriteFile writes a file that goes when the test ends, and returns its path.
func WriteFile(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
