package shop

import (
	"html/template"
	"strings"
)

// body has the markup that the React and Vue shops draw.
var body = template.Must(template.New("body").Parse(`<div id="app">
<header><a href="/">Corner Shop</a></header>
<main>
<h1>{{.View.Heading}}</h1>
{{with .Product}}<section class="product">
<img src="{{.Image}}" alt="{{.Name}}" width="240" height="240">
<div><p class="price">{{.Price}}</p><p>{{.Description}}</p><button data-product="{{.ID}}">Add to cart</button></div>
</section>
<h2>You may also like</h2>{{end}}
<ul class="cards">{{range .View.Cards}}
<li><a href="/product/{{.ID}}"><img src="{{.Image}}" alt="" width="240" height="240"><strong>{{.Name}}</strong><span>{{.Price}}</span></a></li>{{end}}
</ul>
<nav class="pager">{{range .View.Lists}}<a href="/list/{{.}}">Page {{.}}</a>{{end}}</nav>
</main>
<footer>Free delivery and returns.</footer>
</div>`))

// render fills the built shell, which names the hashed script and style sheet, with a page.
func render(shell string, v view) ([]byte, error) {
	data := struct {
		View    view
		Product *product
	}{View: v}
	if p, ok := v.(product); ok {
		data.Product = &p
	}
	var drawn strings.Builder
	if err := body.Execute(&drawn, data); err != nil {
		return nil, err
	}
	return []byte(strings.NewReplacer(
		"<title>Loading</title>", "<title>"+template.HTMLEscapeString(titleOf(v))+"</title>",
		`<div id="app"></div>`, drawn.String(),
	).Replace(shell)), nil
}
