package selection

import (
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/yoink-browser/yoink/internal/app/job"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

const longestHook = 1 << 20

// WithHookSource replaces a transform of the form @FILE with that file's text.
func WithHookSource(follow job.Follow) (job.Follow, error) {
	path, isFile := strings.CutPrefix(follow.Transform, "@")
	if !isFile {
		return follow, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return follow, usage.Errorf("--transform: %w", err)
	}
	defer file.Close()
	source, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), longestHook+1))
	if err == nil && (len(source) == 0 || len(source) > longestHook) {
		err = errors.New("the file is empty, or over the limit of 1 MiB")
	}
	if err != nil {
		return follow, usage.Errorf("--transform @%s: %w", path, err)
	}
	follow.Transform = string(source)
	return follow, nil
}
