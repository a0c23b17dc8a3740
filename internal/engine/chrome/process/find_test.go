package process

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestLooksWhereUsersInstallBrowsers(t *testing.T) {
	getenv := func(name string) string {
		return map[string]string{"HOME": "/Users/ada", "ProgramFiles(x86)": `D:\Programs`}[name]
	}
	for goos, place := range map[string]string{
		"linux":   "microsoft-edge",
		"darwin":  filepath.FromSlash("/Users/ada/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
		"windows": `D:\Programs\Microsoft\Edge\Application\msedge.exe`,
	} {
		if places := installPlaces(goos, getenv); !slices.Contains(places, place) {
			t.Errorf("%s: %s is not among %v", goos, place, places)
		}
	}
}
