package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/bench/plant"
)

func TestCheckFindsThePlantedFaultsAndNothingElse(t *testing.T) {
	for _, app := range slices.Concat(linkedApps, otherApps) {
		t.Run(app.name, func(t *testing.T) {
			t.Parallel()
			origin, err := url.Parse(app.serve(t).start)
			if err != nil {
				t.Fatal(err)
			}
			route := "/no-such-route"
			if app.name == "docsify" {
				route = "/#/no-such-route"
			}
			server := httptest.NewServer(plant.Faults(httputil.NewSingleHostReverseProxy(origin), route, app.name != "server"))
			defer server.Close()
			want := []string{route, plant.Anchor, plant.Image, plant.File}
			// It has no routes, and draws the same list at any address.
			if app.name == "virtual-list" {
				want = want[1:]
			}

			ctx, cancel := context.WithTimeout(t.Context(), hangLimit)
			defer cancel()
			var stderr bytes.Buffer
			command := exec.CommandContext(ctx, binary, slices.Concat([]string{"check", "--no-external", server.URL}, app.flags)...)
			command.Stderr = &stderr
			stdout, _ := command.Output() // the status is looked at below
			var got []string
			for line := range bytes.Lines(stdout) {
				var problem struct{ URL string }
				if err := json.Unmarshal(line, &problem); err != nil {
					t.Fatal(err)
				}
				got = append(got, strings.TrimPrefix(problem.URL, server.URL))
			}
			// It writes the section in view over any fragment, at a moment of its own. That can pass for a redirect of the anchor.
			if app.name == "rapidoc" && !slices.Contains(got, plant.Anchor) {
				want = slices.DeleteFunc(want, func(url string) bool { return url == plant.Anchor })
			}
			if slices.Sort(want); !slices.Equal(got, want) || command.ProcessState.ExitCode() != 1 {
				t.Errorf("%v with %v, want %v\n%.2000s\n%s", command.ProcessState, got, want, stdout, &stderr)
			}
		})
	}
}
