// Package plant puts four faults on a site's front page, for link checkers to find.
package plant

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
)

// The paths of the faults. The route is the caller's, since it depends on the app's router.
const Anchor, Image, File = "/#no-such-anchor", "/no-such-image.png", "/no-such-file.pdf"

// Faults serves site with the faults. With byScript they are drawn in the browser, as such an app's own links are.
func Faults(site http.Handler, route string, byScript bool) http.Handler {
	markup := fmt.Sprintf(`<p><a href="%s">Route</a> <a href="%s">Anchor</a> <a href="%s">File</a> <img src="%s" alt=""></p>`, route, Anchor, File, Image)
	if byScript {
		markup = fmt.Sprintf(`<script>document.body.insertAdjacentHTML("beforeend", %q)</script>`, markup)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			site.ServeHTTP(w, r)
			return
		}
		r = r.Clone(r.Context())
		for _, name := range []string{"Accept-Encoding", "If-None-Match", "If-Modified-Since"} {
			r.Header.Del(name)
		}
		front := httptest.NewRecorder()
		site.ServeHTTP(front, r)
		maps.Copy(w.Header(), front.Header())
		w.Header().Del("Content-Length")
		w.WriteHeader(front.Code)
		_, _ = w.Write(bytes.Replace(front.Body.Bytes(), []byte("</body>"), []byte(markup+"</body>"), 1)) // the checker may have ended
	})
}
