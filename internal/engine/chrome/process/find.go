package process

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

var installAdvice = map[string]string{
	"darwin":  "brew install --cask google-chrome",
	"windows": "winget install Google.Chrome",
}

// findProgram returns the browser to start. The headless shell comes first, as it is lighter and faster.
func findProgram(path string, headful bool) (string, error) {
	advice := installAdvice[runtime.GOOS]
	if advice == "" {
		advice = "apt-get install chromium"
	}
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", fmt.Errorf("there is no browser at %s: correct Options.Path, or leave it out and install one (%s)", path, advice)
		}
		return found, nil
	}
	candidates := installPlaces(runtime.GOOS, os.Getenv)
	if !headful {
		candidates = append([]string{"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell"}, candidates...)
	}
	for _, candidate := range candidates {
		if found, err := exec.LookPath(candidate); err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("found no Chromium, Chrome or Edge: install one (%s), or name it with Options.Path", advice)
}

// installPlaces lists program names to look for on PATH, then paths.
func installPlaces(goos string, getenv func(string) string) []string {
	places := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "microsoft-edge-stable", "msedge"}
	switch goos {
	case "darwin":
		for _, app := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
			for _, root := range []string{"/", getenv("HOME")} {
				places = append(places, filepath.Join(root, "Applications", app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, program := range []string{`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, variable := range []string{"LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"} {
				if root := getenv(variable); root != "" {
					places = append(places, root+`\`+program)
				}
			}
		}
	default:
		places = append(places, "/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/snap/bin/chromium", "/var/lib/flatpak/exports/bin/org.chromium.Chromium")
	}
	return places
}
