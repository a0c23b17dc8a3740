package workspace

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
)

// The npm folders, from the repository's root.
const (
	AppsFolder  = "testdata/apps"
	PeersFolder = "bench/peers"
)

const builtApps = ".cache/apps"

// App returns the folder into which BuildApps builds the app of that name.
func (w Workspace) App(name string) string {
	return w.Path(path.Join(builtApps, name))
}

// BuildApps installs and builds the test apps, unless that was done since they last changed.
func (w Workspace) BuildApps(ctx context.Context) error {
	if err := w.Install(ctx, AppsFolder); err != nil {
		return err
	}
	dir := w.Path(AppsFolder)
	return w.whenStale(ctx, "apps-built", []string{AppsFolder}, w.Path(builtApps), func() error {
		return run(ctx, dir, nil, "npm", "run", "build")
	})
}

// Install runs npm ci in an npm folder, unless that was done since its lock file last changed.
func (w Workspace) Install(ctx context.Context, folder string) error {
	if _, err := exec.LookPath("npm"); err != nil {
		return fmt.Errorf("%s needs Node.js and npm: %w", folder, err)
	}
	dir := w.Path(folder)
	return w.whenStale(ctx, path.Base(folder)+"-installed", []string{folder + "/package-lock.json"}, filepath.Join(dir, "node_modules"), func() error {
		fmt.Fprintf(os.Stderr, "Installing the npm packages of %s\n", folder)
		return run(ctx, dir, nil, "npm", "ci")
	})
}
