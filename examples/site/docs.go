package main

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// docsShell is the same for every route. Its script fetches the article.
const docsShell = `<!doctype html><html lang="en"><title>Kettle docs</title>
<nav><a href="/docs/">Overview</a> <a href="/docs/install">Install</a> <a href="/docs/timers">Timers</a> <a href="/shop/">Shop</a></nav>
<div role="dialog" style="position:fixed;bottom:0">We use cookies. <button>Accept</button></div>
<main></main><footer>All rights reserved</footer>
<script>
fetch("/api" + location.pathname).then((response) => response.json()).then((html) => {
  document.querySelector("main").innerHTML = html + '<p class="feedback">Was this page helpful?</p>';
  document.title = document.querySelector("h1").textContent;
});
</script>`

var articles = map[string]string{
	"": `<h1>Overview</h1><p>Kettle boils water from a script. <a href="install">Install it</a>, and then set a timer.</p>`,
	"install": `<h1>Install</h1><p>Kettle is one program, and needs nothing else.</p>
		<pre><code class="language-sh">kettle fill --litres 1</code></pre>`,
	"timers": `<h1>Timers</h1><p>Each tea has its own time.</p>
		<table><tr><th>Tea</th><th>Minutes</th></tr><tr><td>Sencha</td><td>2</td></tr><tr><td>Assam</td><td>4</td></tr></table>`,
}

func addDocs(mux *http.ServeMux) {
	mux.HandleFunc("GET /docs/", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, docsShell) })
	mux.HandleFunc("GET /api/docs/{name...}", func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(articles[r.PathValue("name")])
	})
}
