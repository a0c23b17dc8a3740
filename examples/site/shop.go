package main

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strconv"
)

const password = "open-sesame"

type product struct {
	name, price string
	stock       int
}

var products = []product{{"Copper kettle", "1.299,00 €", 2}, {"Teekanne Größe 2", "24,90 €", 31}, {"Tea strainer", "3,50 €", 0}}

const (
	loginPage = `<!doctype html><title>Sign in</title><form method="post">
<input name="user"><input name="password" type="password"><button>Sign in</button></form>`
	header   = `<!doctype html><html lang="de"><title>Shop</title><header id="account">Ann <a href="/logout">Log out</a></header>`
	listPage = header + `<ul></ul><button>Show more</button><script>
const list = document.querySelector("ul"), more = document.querySelector("button");
more.onclick = () => {
  const id = list.children.length;
  list.insertAdjacentHTML("beforeend", '<li><a class="product" href="' + id + '">Product ' + (id + 1) + "</a>");
  if (id + 1 === %d) more.remove();
};
more.onclick();
</script>`
	productPage = header + `<h1>%[2]s</h1><p class="price">%[3]s</p><a class="manual" href="%[1]d/manual.pdf">Manual</a><p id="note"></p>
<script type="application/ld+json">{"@type": "Product", "sku": "K-%[1]d"}</script>
<script>fetch("%[1]d/api/stock").then((r) => r.json()).then((stock) => (note.textContent = stock.left ? "In stock" : "Sold out"))</script>`
)

func addShop(mux *http.ServeMux) {
	session := rand.Text()
	mux.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		if r.PostFormValue("user") != "ann" || r.PostFormValue("password") != password {
			_, _ = fmt.Fprint(w, loginPage)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "session", Value: session, Path: "/", HttpOnly: true})
		http.Redirect(w, r, "/shop/", http.StatusSeeOther)
	})
	handle := func(pattern string, body func(id int) string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			id, _ := strconv.Atoi(r.PathValue("id")) // the list has none
			switch cookie, err := r.Cookie("session"); {
			case err != nil || cookie.Value != session:
				http.Redirect(w, r, "/login", http.StatusFound)
			case id < 0 || id >= len(products):
				http.NotFound(w, r)
			default:
				_, _ = fmt.Fprint(w, body(id))
			}
		})
	}
	handle("GET /shop/{$}", func(int) string { return fmt.Sprintf(listPage, len(products)) })
	handle("GET /shop/{id}", func(id int) string { return fmt.Sprintf(productPage, id, products[id].name, products[id].price) })
	handle("GET /shop/{id}/api/stock", func(id int) string { return fmt.Sprintf(`{"left": %d}`, products[id].stock) })
	handle("GET /shop/{id}/manual.pdf", func(id int) string { return "%PDF-1.4\n% A stand-in for the manual of " + products[id].name })
}
