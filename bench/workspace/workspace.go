// Package workspace installs and builds what the benchmark and the end-to-end tests run.
// All that it makes goes into node_modules folders and the repository's .cache folder.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A Workspace is a checkout of the repository.
type Workspace struct{ root string }

// Find returns the checkout that holds the working directory.
func Find(ctx context.Context) (Workspace, error) {
	output, err := exec.CommandContext(ctx, "go", "env", "GOMOD").Output()
	if err != nil {
		return Workspace{}, fmt.Errorf("go env GOMOD: %w", err)
	}
	file := strings.TrimSpace(string(output))
	if filepath.Base(file) != "go.mod" {
		return Workspace{}, errors.New("run this from inside the repository")
	}
	return Workspace{root: filepath.Dir(file)}, nil
}

// Path returns the full path of a file that is named, with slashes, from the repository's root.
func (w Workspace) Path(name string) string {
	return filepath.Join(w.root, filepath.FromSlash(name))
}

// BuildCommand compiles yoink-browser into dir, and returns the program's path.
func (w Workspace) BuildCommand(ctx context.Context, dir string) (string, error) {
	program := filepath.Join(dir, "yoink-browser")
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	return program, run(ctx, w.root, nil, "go", "build", "-o", program, "./cmd/yoink-browser")
}

// browsers is in the order that yoink-browser prefers, so that Playwright runs the same program.
var browsers = []string{
	"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell",
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "msedge",
	"/Applications/Chromium.app/Contents/MacOS/Chromium",
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	`C:\Program Files\Google\Chrome\Application\chrome.exe`,
}

// Browser returns the path of the browser: the one that YOINK_BROWSER names, else the first that is installed.
func Browser() (string, error) {
	if named := os.Getenv("YOINK_BROWSER"); named != "" {
		return exec.LookPath(named)
	}
	for _, name := range browsers {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("found no Chromium or Chrome: install one, or name it in YOINK_BROWSER")
}

func run(ctx context.Context, dir string, env []string, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(os.Environ(), noTelemetry, env)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s, in %s: %w\n%s", program, strings.Join(args, " "), dir, err, output)
	}
	return nil
}
