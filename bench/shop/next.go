package shop

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	rscHeader      = "Rsc"
	prefetchHeader = "Next-Router-Prefetch"
	segmentHeader  = "Next-Router-Segment-Prefetch"
)

// A nextServer is Next's own production server behind a cache, as it is behind a CDN.
type nextServer struct {
	origin  string
	process *exec.Cmd
	// cache maps a nextRequest to its resource.
	cache sync.Map
}

// A nextRequest is all that the response for a prerendered route depends on.
type nextRequest struct{ path, rsc, prefetch, segment string }

func startNext(folder string, stock inventory) (*nextServer, error) {
	// A standalone build repeats the project's path from the repository's root.
	scripts, err := filepath.Glob(filepath.Join(folder, "bench", "frameworks", "next", "*", "server.js"))
	if err != nil || len(scripts) != 1 {
		return nil, errors.Join(err, fmt.Errorf("%s holds no standalone build of Next", folder))
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	n := &nextServer{origin: "http://" + free.Addr().String(), process: exec.Command("node", scripts[0])}
	n.process.Env = append(os.Environ(), "NEXT_TELEMETRY_DISABLED=1", "HOSTNAME=127.0.0.1", "PORT="+strconv.Itoa(free.Addr().(*net.TCPAddr).Port))
	n.process.Stderr = os.Stderr
	if err := free.Close(); err != nil {
		return nil, err
	}
	if err := n.process.Start(); err != nil {
		return nil, err
	}
	if err := n.warm(filepath.Join(filepath.Dir(scripts[0]), ".next"), stock); err != nil {
		n.stop()
		return nil, fmt.Errorf("starting Next: %w", err)
	}
	return n, nil
}

func (n *nextServer) stop() {
	_ = n.process.Process.Kill()
	_ = n.process.Wait() // It reports the kill.
}

// warm fills the cache, so that the first crawler does not share its cores with Node.js.
func (n *nextServer) warm(build string, stock inventory) error {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		_, _, err := n.get(nextRequest{path: "/"})
		if err == nil {
			break
		}
		if time.Now().After(deadline) {
			return err
		}
	}
	id, err := os.ReadFile(filepath.Join(build, "BUILD_ID"))
	if err != nil {
		return err
	}
	for path := range stock.views {
		for _, request := range routeRequests(build, string(id), path) {
			if _, status, err := n.get(request); err != nil || status != http.StatusOK {
				return errors.Join(err, fmt.Errorf("%+v: status %d", request, status))
			}
		}
	}
	return nil
}

// routeRequests lists what a browser may ask about a route: its document, its data, and the App Router's segments.
func routeRequests(build, id, path string) []nextRequest {
	name := path
	if path == "/" {
		name = "/index"
	}
	requests := []nextRequest{{path: path}}
	segments := os.DirFS(filepath.Join(build, "server", "app", name+".segments"))
	err := fs.WalkDir(segments, ".", func(file string, _ fs.DirEntry, err error) error {
		if segment, ok := strings.CutSuffix(file, ".segment.rsc"); ok {
			requests = append(requests, nextRequest{path, "1", "1", "/" + segment})
		}
		return err
	})
	if err != nil { // The Pages Router has no segments.
		return append(requests, nextRequest{path: "/_next/data/" + id + name + ".json"})
	}
	return append(requests, nextRequest{path: path, rsc: "1"})
}

func (n *nextServer) get(key nextRequest) (_ resource, status int, err error) {
	if cached, ok := n.cache.Load(key); ok {
		return cached.(resource), http.StatusOK, nil
	}
	request, err := http.NewRequest(http.MethodGet, n.origin+key.path, nil)
	if err != nil {
		return resource{}, 0, err
	}
	for name, value := range map[string]string{rscHeader: key.rsc, prefetchHeader: key.prefetch, segmentHeader: key.segment} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	request.Header.Set("Accept-Encoding", "identity")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return resource{}, 0, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	for _, name := range []string{"Date", "Connection", "Keep-Alive", "Content-Length"} {
		response.Header.Del(name)
	}
	fetched := resource{response.Header, body}
	if err == nil && response.StatusCode == http.StatusOK {
		n.cache.Store(key, fetched)
	}
	return fetched, response.StatusCode, err
}

func (n *nextServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	found, status, err := n.get(nextRequest{r.URL.EscapedPath(), r.Header.Get(rscHeader), r.Header.Get(prefetchHeader), r.Header.Get(segmentHeader)})
	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadGateway)
	case status == http.StatusOK:
		found.ServeHTTP(w, r)
	default:
		maps.Copy(w.Header(), found.header)
		w.WriteHeader(status)
		_, _ = w.Write(found.body) // A crawler may hang up.
	}
}
