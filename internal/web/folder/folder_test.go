package folder

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestWhatIsServed(t *testing.T) {
	dir, files := t.TempDir(), fstest.MapFS{}
	for _, name := range []string{"secret.txt", "app/index.html", "app/app.js", "app/about.html", "app/docs/index.html", "app/.env"} {
		files[name] = &fstest.MapFile{Data: []byte(name)}
	}
	if err := errors.Join(os.CopyFS(dir, files), os.Symlink("../secret.txt", filepath.Join(dir, "app", "link.txt"))); err != nil {
		t.Fatal(err)
	}
	server, err := Serve(filepath.Join(dir, "app"), "https://a.example/shop")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	get := func(url, accept string) string {
		request, response := httptest.NewRequest(http.MethodGet, url, nil), httptest.NewRecorder()
		request.Header.Set("Accept", accept)
		if server.serveOwnHost(response, request); response.Code == http.StatusNotFound {
			return ""
		}
		return response.Body.String()
	}
	for path, want := range map[string]string{
		"/shop/": "app/index.html", "/shop/app.js": "app/app.js", "/shop/about": "app/about.html", "/shop/docs/": "app/docs/index.html",
		"/shop/missing.js": "", "/shop/.env": "", "/shop/link.txt": "", "/shop/../secret.txt": "", "/shop/%2e%2e%2fsecret.txt": "",
	} {
		if got := get(server.Local("https://a.example"+path), "*/*"); got != want {
			t.Errorf("%s = %q, want %q", path, got, want)
		}
	}
	for path, isRoute := range map[string]bool{
		"any/route": true, "v1.2": true, "users/ann.lee": true, "sites/a.com": true, "vue.js/": true, "a.pdf/pages": true, "view?file=a.pdf": true,
		"manual.pdf": false, "old.html": false, "docs/Logo.PNG": false, "a.tar.gz?v=2": false, "robots.txt": false,
	} {
		if got := get(server.Local(server.URL()+path), "text/html"); (got == "app/index.html") != isRoute {
			t.Errorf("%s gets %q", path, got)
		}
	}
	if got := get("http://other.example/shop/", "text/html"); got != "" {
		t.Errorf("another host gets %q", got)
	}
	if got := server.Local("https://a.example.org/"); got != "https://a.example.org/" {
		t.Errorf("another site is moved to %s", got)
	}
}
