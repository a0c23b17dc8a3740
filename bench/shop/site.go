package shop

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	htmlType     = "text/html; charset=utf-8"
	cacheForever = "public, max-age=31536000, immutable"
	cacheNever   = "no-cache"
)

type resource struct {
	contentType  string
	cacheControl string
	body         []byte
}

// A site makes every response ahead of time, so that serving takes little CPU from the crawler that is being timed.
type site struct {
	resources map[string]resource
	assets    http.Handler
	// fallback is the shell that a single-page app's server sends for any route.
	fallback *resource
}

func newSite(kind Kind, folder string, views map[string]view, products int) (*site, error) {
	shell, err := os.ReadFile(filepath.Join(folder, "index.html"))
	if err != nil {
		return nil, err
	}
	s := &site{
		resources: map[string]resource{"/robots.txt": {"text/plain", cacheNever, []byte("User-agent: *\nDisallow: /checkout\n")}},
		assets:    http.FileServer(http.Dir(folder)),
	}
	for id := 1; id <= products; id++ {
		photo, err := photoOf(id)
		if err != nil {
			return nil, err
		}
		s.resources[imagePath(id)] = resource{"image/jpeg", cacheForever, photo}
	}
	if kind == Server {
		return s, s.addDocuments(string(shell), views)
	}
	s.fallback = &resource{htmlType, cacheNever, shell}
	return s, s.addAPI(views)
}

func (s *site) addDocuments(shell string, views map[string]view) error {
	for path, v := range views {
		document, err := render(shell, v)
		if err != nil {
			return err
		}
		s.resources[path] = resource{htmlType, cacheNever, document}
	}
	return nil
}

func (s *site) addAPI(views map[string]view) error {
	for path, v := range views {
		data, err := json.Marshal(v)
		if err != nil {
			return err
		}
		if path == "/" {
			path = "/home"
		}
		s.resources["/api"+path] = resource{"application/json", cacheNever, data}
	}
	return nil
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path := r.URL.Path
	if strings.HasPrefix(path, "/assets/") {
		w.Header().Set("Cache-Control", cacheForever)
		s.assets.ServeHTTP(w, r)
		return
	}
	time.Sleep(Latency)
	found, ok := s.resources[path]
	if isRoute := !strings.HasPrefix(path, "/api/") && !strings.Contains(path, "."); !ok && isRoute && s.fallback != nil {
		found, ok = *s.fallback, true
	}
	if !ok {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", found.contentType)
	w.Header().Set("Cache-Control", found.cacheControl)
	w.Header().Set("Content-Length", strconv.Itoa(len(found.body)))
	_, _ = w.Write(found.body) // A crawler may hang up.
}
