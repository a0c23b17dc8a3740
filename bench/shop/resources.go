package shop

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"mime"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"time"
)

const (
	htmlType     = "text/html; charset=utf-8"
	cacheForever = "public, max-age=31536000, immutable"
	cacheNever   = "no-cache"
	// cacheChecked is what static hosts send for a file whose name has no hash.
	cacheChecked = "public, max-age=0, must-revalidate"
)

// A resource is a response with the status 200.
type resource struct {
	header http.Header
	body   []byte
}

func newResource(contentType, cacheControl string, body []byte) resource {
	return resource{http.Header{"Content-Type": {contentType}, "Cache-Control": {cacheControl}}, body}
}

func (res resource) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	maps.Copy(w.Header(), res.header)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(res.body))
}

// resources are by path.
type resources map[string]resource

func (rs resources) addPhotos(products int) error {
	for id := 1; id <= products; id++ {
		photo, err := photoOf(id)
		if err != nil {
			return err
		}
		rs[imagePath(id)] = newResource("image/jpeg", cacheForever, photo)
	}
	return nil
}

func (rs resources) addDocuments(shell string, views map[string]view) error {
	for path, v := range views {
		document, err := render(shell, v)
		if err != nil {
			return err
		}
		rs[path] = newResource(htmlType, cacheNever, document)
	}
	return nil
}

func (rs resources) addAPI(stock inventory) error {
	answers := map[string]any{"/api/paths": slices.Sorted(maps.Keys(stock.views))}
	for path, v := range stock.views {
		name := path
		if path == "/" {
			name = "/home"
		}
		answers["/api"+name] = v
		if offers, ok := stock.offers[path]; ok {
			answers["/api/offers"+name] = offers
		}
	}
	for path, answer := range answers {
		data, err := json.Marshal(answer)
		if err != nil {
			return err
		}
		rs[path] = newResource("application/json", cacheNever, data)
	}
	return nil
}

// addFiles publishes a folder as a static host does, where /a is a.html or a/index.html.
func (rs resources) addFiles(folder string) error {
	files := os.DirFS(folder)
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		body, err := fs.ReadFile(files, name)
		route := path.Clean(strings.TrimSuffix(strings.TrimSuffix("/"+name, "index.html"), ".html"))
		file := newResource(mime.TypeByExtension(path.Ext(name)), cacheForever, body)
		if !isBundle(route) {
			file.header.Set("Cache-Control", cacheChecked)
			file.header.Set("Etag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(body)))
		}
		rs[route] = file
		return err
	})
}

// isBundle reports whether a path is that of a built file with a hashed name.
func isBundle(name string) bool {
	return path.Ext(name) == ".js" || path.Ext(name) == ".css" || strings.HasPrefix(name, "/_nuxt/builds/meta/")
}
