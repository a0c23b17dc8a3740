package e2e

import (
	"testing"

	"github.com/yoink-browser/yoink/bench/shop"
)

// A site is a running app.
type site struct {
	start string
	// routes has the URL of every page that a crawl from start should record.
	routes []string
	// samples has a page of each kind.
	samples []string
	// known has the right title and links by URL, for the apps that can tell.
	known map[string]shop.Page
}

type app struct {
	name  string
	serve func(*testing.T) site
	// fields is the value of fields in a job file.
	fields string
	// flags are those that the app needs before it shows its links.
	flags []string
}

const shopFields = `{heading: "main h1", price: .price, first_card: ".cards strong"}`

// linkedApps have ordinary links, and need no flags.
var linkedApps = []app{
	{name: "react", serve: serveShop(shop.React), fields: shopFields},
	{name: "vue", serve: serveShop(shop.Vue), fields: shopFields},
	{name: "docsify", serve: serveDocsify, fields: `{heading: "#main h1", summary: "#main p"}`},
	{name: "rapidoc", serve: serveRapiDoc, fields: `{heading: "#api-title", summary: "#api-description p"}`},
}

var otherApps = []app{
	{name: "server", serve: serveShop(shop.Server), fields: shopFields},
	{name: "onclick", serve: serveOnClick, fields: `{heading: "main h1"}`, flags: []string{"--explore"}},
	// Each row leads to the same list, so one level shows all there is.
	{name: "virtual-list", serve: serveVirtualList, fields: `{first_row: a}`, flags: []string{"--depth", "1"}},
}

func serveShop(kind shop.Kind) func(*testing.T) site {
	return func(t *testing.T) site {
		const products = 30
		s, err := shop.Start(kind, checkout.App(kind.App()), products)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(s.Close)
		return site{start: s.URL, routes: urlsOf(s.Pages), samples: prefixed(s.URL, "", "list/2", "product/7"), known: s.Pages}
	}
}

// docsify has hash routes, and makes each heading a link to its own route with an id.
func serveDocsify(t *testing.T) site {
	root := serve(t, "docsify").origin + "/"
	routes := append(prefixed(root, "", "#/"), root+"#/?id=welcome")
	for route, id := range map[string]string{
		"questions": "questions", "guide/unpacking": "unpacking", "guide/filling": "filling", "guide/boiling": "boiling",
		"guide/descaling": "descaling", "reference/parts": "parts", "reference/lid": "lid", "reference/base": "base",
		"reference/filter": "filter", "reference/temperatures": "temperatures", "reference/warranty": "warranty",
	} {
		routes = append(routes, root+"#/"+route, root+"#/"+route+"?id="+id)
	}
	return site{start: root, routes: routes, samples: prefixed(root, "", "#/reference/parts", "#/reference/warranty")}
}

// RapiDoc is a web component, and all of its links are in shadow roots.
func serveRapiDoc(t *testing.T) site {
	root := serve(t, "rapidoc").origin + "/"
	return site{
		start:   root,
		routes:  prefixed(root, "", "kettles", "orders", "customers", "parts", "stock", "payments", "shipping", "reviews", "refunds"),
		samples: prefixed(root, "", "orders"),
	}
}

// dashboardTargets are where the controls of the onclick app's first page lead.
var dashboardTargets = []string{
	"projects/1", "projects/2", "projects/3", "projects/4", "reports", "billing", "help", "profile", "settings",
}

func serveOnClick(t *testing.T) site { return onClickSite(serve(t, "onclick")) }

func onClickSite(h *host) site {
	root := h.origin + "/"
	deeper := prefixed(root, "", "projects/1/history", "projects/2/history", "projects/3/history", "projects/4/history")
	return site{start: root, routes: append(deeper, prefixed(root, dashboardTargets...)...)}
}

func serveVirtualList(t *testing.T) site {
	return site{start: serve(t, "virtual-list").origin + "/"}
}
