package workspace

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
)

const frameworksFolder = "bench/frameworks"

var noTelemetry = []string{"NEXT_TELEMETRY_DISABLED=1", "NUXT_TELEMETRY_DISABLED=1", "NG_CLI_ANALYTICS=false", "DO_NOT_TRACK=1"}

// BuildShop runs an npm script of a project in bench/frameworks, unless that was done since its sources last changed.
// The script reads the catalogue from the API. It writes the folder of that name, whose path is returned.
func (w Workspace) BuildShop(ctx context.Context, project, script, name, api string) (string, error) {
	folder := path.Join(frameworksFolder, project)
	sources := []string{folder, frameworksFolder + "/shared", AppsFolder + "/shop", "bench/shop/catalog.go", "bench/shop/offers.go"}
	output := w.Path(".cache/shops/" + name)
	return output, w.whenStale(ctx, "shop-"+name, sources, output, func() error {
		if err := w.Install(ctx, folder); err != nil {
			return err
		}
		if err := os.RemoveAll(output); err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(output), 0o755); err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "Building the shop %s\n", name)
		return run(ctx, w.Path(folder), []string{"SHOP_API=" + api, "SHOP_OUT=" + output}, "npm", "run", script)
	})
}
