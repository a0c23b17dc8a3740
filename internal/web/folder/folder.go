// Package folder serves a built app on loopback, as the host that it is published on would.
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const index = "index.html"

// FallbackHeader marks a response that is the front page, sent in place of a file that the folder lacks.
const FallbackHeader = "X-Yoink-Fallback"

// A Server serves one folder, and translates between its addresses and the published ones.
// A nil Server translates nothing.
type Server struct {
	// root refuses paths and symbolic links that lead out of the folder.
	root             *os.Root
	server           *http.Server
	local, published string // origins
	prefix           string // the path at which the app is published, with both slashes
}

// Serve starts serving dir. With no baseURL, the app counts as published where it is served.
func Serve(dir, baseURL string) (*Server, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	if _, err := root.Stat(index); err != nil {
		return nil, errors.Join(fmt.Errorf("the folder %s has no %s: name the folder that the app's build wrote, such as dist", dir, index), root.Close())
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	s := &Server{root: root, local: "http://" + listener.Addr().String(), prefix: "/"}
	s.published = s.local
	if baseURL != "" {
		s.published = weburl.Origin(baseURL)
		s.prefix = strings.TrimSuffix(strings.TrimSuffix(weburl.Split(baseURL).Path, index), "/") + "/"
	}
	s.server = &http.Server{Handler: http.HandlerFunc(s.serveOwnHost), ReadHeaderTimeout: time.Minute}
	go func() { _ = s.server.Serve(listener) }() // it ends with Close
	return s, nil
}

// URL returns the published address of the front page.
func (s *Server) URL() string { return s.published + s.prefix }

// Local returns where a published address is served.
func (s *Server) Local(href string) string {
	if s == nil {
		return href
	}
	return moveOrigin(href, s.published, s.local)
}

// Published is the reverse of Local.
func (s *Server) Published(href string) string {
	if s == nil {
		return href
	}
	return moveOrigin(href, s.local, s.published)
}

func moveOrigin(href, from, to string) string {
	if rest, found := strings.CutPrefix(href, from); found && (rest == "" || strings.ContainsRune("/?#", rune(rest[0]))) {
		return to + rest
	}
	return href
}

// Close stops serving.
func (s *Server) Close() error {
	if s == nil {
		return nil
	}
	return errors.Join(s.server.Close(), s.root.Close())
}

func (s *Server) serveOwnHost(w http.ResponseWriter, r *http.Request) {
	// Another Host is a page elsewhere whose name has been pointed at loopback.
	if "http://"+r.Host != s.local {
		http.NotFound(w, r)
		return
	}
	s.ServeHTTP(w, r)
}

// ServeHTTP serves the folder under any host name.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	rest, inApp := strings.CutPrefix(r.URL.Path+"/", weburl.Unescape(s.prefix))
	name := path.Clean("./" + rest)
	switch {
	case s.serveFile(w, r, name):
	case s.isFile(path.Join(name, index)) && !strings.HasSuffix(r.URL.Path, "/"):
		target := *r.URL
		target.Path, target.RawPath = path.Clean(r.URL.Path)+"/", ""
		http.Redirect(w, r, target.RequestURI(), http.StatusMovedPermanently)
	case s.serveFile(w, r, path.Join(name, index)):
	case s.isFile(name+".html") && strings.HasSuffix(r.URL.Path, "/"):
		// With the slash, the page's relative links would lead a level too deep.
		target := *r.URL
		target.Path, target.RawPath = path.Clean(r.URL.Path), ""
		http.Redirect(w, r, target.RequestURI(), http.StatusMovedPermanently)
	case s.serveFile(w, r, name+".html"):
	case inApp && isRoute(r) && s.isFile(index):
		w.Header().Set(FallbackHeader, "1")
		s.serveFile(w, r, index)
	default:
		http.NotFound(w, r)
	}
}

// isFile leaves out dot files such as .env, which no host would publish.
func (s *Server) isFile(name string) bool {
	hidden := strings.Contains("/"+strings.TrimPrefix(name, ".well-known/"), "/.")
	info, err := fs.Stat(s.root.FS(), name)
	return err == nil && info.Mode().IsRegular() && !hidden
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request, name string) bool {
	if !s.isFile(name) {
		return false
	}
	file, err := s.root.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	// No charset is claimed, so that a page's own declaration holds.
	if strings.HasSuffix(name, ".html") {
		w.Header().Set("Content-Type", "text/html")
	}
	http.ServeContent(w, r, name, time.Time{}, file)
	return true
}
