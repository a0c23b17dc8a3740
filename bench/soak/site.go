//go:build linux

package main

import (
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
)

const linksPerPage = 10

// A site is a tree of pages at /p/0, /p/1 and so on.
type site struct {
	pages int
	plain bool
}

// A fault is a way for a page to be bad. One with no script is the server's.
type fault struct{ name, script string }

const download, silence = "starts a download", "never answers"

var faults = []fault{
	{"spins", `for (;;);`},
	{"eats memory", `const heap = []; for (;;) heap.push(new Array(1e6).fill(0.5));`},
	{"reloads forever", `location.reload();`},
	{"opens popups", `setInterval(() => open("/popup"), 50);`},
	{download, ""},
	{silence, ""},
}

func (s site) faultOf(page int) (f fault, bad bool) {
	if s.plain || page%100 != 99 {
		return fault{}, false
	}
	return faults[page/100%len(faults)], true
}

// links lead to two children and to the next two pages, so that no page is reached only through a bad one.
// The rest lead to pages that have been found already.
func (s site) links(page int) []string {
	targets := []int{2*page + 1, 2*page + 2, page + 1, page + 2}
	for len(targets) < linksPerPage {
		targets = append(targets, page/len(targets))
	}
	links := make([]string, len(targets))
	for i, target := range targets {
		links[i] = fmt.Sprint("/p/", target%s.pages)
	}
	return links
}

func pageNumber(url string) (int, error) { return strconv.Atoi(path.Base(url)) }

func title(page int) string { return fmt.Sprint("Page ", page) }

const app = `fetch("/api" + location.pathname).then((response) => response.text()).then((text) => {
  const [title, ...links] = text.split(",");
  document.title = title;
  document.body.append(...links.map((href) => Object.assign(document.createElement("a"), {href, textContent: href})));
});`

func (s site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	page, err := pageNumber(r.URL.Path)
	f, bad := s.faultOf(page)
	contentType, body := "text/html", ""
	switch {
	case r.URL.Path == "/app.js":
		contentType, body = "text/javascript", app
	case err != nil:
		http.NotFound(w, r)
		return
	case strings.HasPrefix(r.URL.Path, "/api/"):
		contentType, body = "text/plain", title(page)+","+strings.Join(s.links(page), ",")
	case f.name == silence:
		<-r.Context().Done()
	case f.name == download:
		w.Header().Set("Content-Disposition", "attachment; filename=page.zip")
		contentType, body = "application/zip", strings.Repeat("PK", 1<<20)
	case bad:
		body = "<!doctype html><body><script>" + f.script + "</script>"
	case s.plain:
		body = "<!doctype html><title>" + title(page) + `</title><a href="` + strings.Join(s.links(page), `">link</a> <a href="`) + `">link</a>`
	default:
		body = `<!doctype html><body><script src="/app.js"></script>`
	}
	w.Header().Set("Content-Type", contentType)
	_, _ = io.WriteString(w, body) // the client may have been killed
}
