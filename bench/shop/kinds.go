package shop

import "strings"

// A Kind is a way to draw the shop.
type Kind string

// The kinds of shop.
const (
	React      Kind = "react"       // React Router, with data fetched after load
	Vue        Kind = "vue"         // Vue Router, likewise
	Server     Kind = "server"      // drawn by the server, with a script that draws no links
	ReactNonce Kind = "react-nonce" // React, with a fresh CSP nonce and CSRF token in each document
	VueNonce   Kind = "vue-nonce"   // Vue, likewise
	NextApp    Kind = "next-app"    // Next's App Router, prerendered
	NextPages  Kind = "next-pages"  // Next's Pages Router, prerendered
	Nuxt       Kind = "nuxt"        // Nuxt, prerendered
	SvelteKit  Kind = "sveltekit"   // SvelteKit, prerendered
	Angular    Kind = "angular"     // Angular, drawn in the browser
)

// Kinds lists every kind.
var Kinds = []Kind{React, Vue, Server, ReactNonce, VueNonce, NextApp, NextPages, Nuxt, SvelteKit, Angular}

// projects names the folder in bench/frameworks of each kind that has one.
var projects = map[Kind]string{NextApp: "next", NextPages: "next", Nuxt: "nuxt", SvelteKit: "sveltekit", Angular: "angular"}

// App names the test app that is the front end of a kind that has no project of its own.
func (k Kind) App() string { return "shop-" + strings.TrimSuffix(string(k), "-nonce") }

// ReadySelector matches once a page has drawn all its data.
func (k Kind) ReadySelector() string {
	if k.hasOffers() {
		return "main .offers"
	}
	return "main h1"
}

func (k Kind) hasOffers() bool { return projects[k] != "" }
func (k Kind) hasNonce() bool  { return k == ReactNonce || k == VueNonce }
