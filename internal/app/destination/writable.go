package destination

import (
	"os"
	"path/filepath"

	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/internal/s3"
)

// CheckWritable finds out early, and without touching the file, what would fail or be lost at the end.
func CheckWritable(flag, path string, inputs ...string) error {
	if s3.IsURL(path) {
		return usage.Errorf("%s %s: this takes a file on disk, and no s3:// URL", flag, path)
	}
	if dir, err := os.Stat(filepath.Dir(path)); err != nil || !dir.IsDir() {
		return usage.Errorf("%s %s: there is no folder %s", flag, path, filepath.Dir(path))
	}
	existing, err := os.Stat(path)
	if err == nil && existing.IsDir() {
		return usage.Errorf("%s %s is a folder: name a file in it", flag, path)
	}
	for _, input := range inputs {
		info, inputErr := os.Stat(input)
		if input != "" && filepath.Clean(input) == filepath.Clean(path) || err == nil && inputErr == nil && os.SameFile(info, existing) {
			return usage.Errorf("%s %s would write over a file that this run reads: name another", flag, path)
		}
	}
	return nil
}
