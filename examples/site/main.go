// Command site serves the made-up docs app and shop that the example jobs crawl.
package main

import (
	"log"
	"net/http"
)

const address = "127.0.0.1:8077"

func main() {
	log.Printf("serving http://%[1]s/docs/ and http://%[1]s/shop/", address)
	log.Fatal(http.ListenAndServe(address, newSite()))
}

func newSite() http.Handler {
	mux := http.NewServeMux()
	addDocs(mux)
	addShop(mux)
	return mux
}
