package shop

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/yoink-browser/yoink/bench/workspace"
)

// Build returns the folder of a kind's front end, which it builds unless that was done since its sources last changed.
// A prerendered shop holds its catalogue, so each size has a build of its own.
func Build(ctx context.Context, w workspace.Workspace, kind Kind, products int) (string, error) {
	if projects[kind] == "" {
		return w.App(kind.App()), w.BuildApps(ctx)
	}
	if err := checkSize(products); err != nil {
		return "", err
	}
	api := resources{}
	if err := api.addAPI(newInventory(kind, products)); err != nil {
		return "", err
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if found, ok := api[r.URL.Path]; ok {
			found.ServeHTTP(w, r)
			return
		}
		http.NotFound(w, r)
	}))
	defer server.Close()
	return w.BuildShop(ctx, projects[kind], "build:"+string(kind), fmt.Sprintf("%s-%d", kind, products), server.URL)
}
