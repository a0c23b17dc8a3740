package routes

import (
	"io"
	"maps"
	"testing"

	"github.com/yoink-browser/yoink/internal/app/console"
)

// A resume compares the stored text, and a worker makes its plan from it.
func TestStoredRoutesComeBackUnchanged(t *testing.T) {
	for _, routes := range []string{
		`{"book":{"follow":[{"css":"p > a"}],"fields":{"price":"p > b"}}}`, // as the release wrote it
		`{"default":{"fields":{"rows":{"selector":"ul > li","all":true,"fields":{"n":{"type":"number"}}}},"wait_for":"ul","scroll":false,` +
			`"steps":[{"fill":"input","with":"a&b"},{"press":"Enter"}],"content":"main"}}`,
	} {
		stored := map[string]string{routesKey: routes}
		plan, err := Restore(stored, console.New(io.Discard, console.Options{}))
		if err != nil {
			t.Fatal(err)
		}
		if !maps.Equal(plan.stored, stored) {
			t.Errorf("got  %v\nwant %v", plan.stored, stored)
		}
	}
}
