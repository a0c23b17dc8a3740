package destination

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/app/usage"
)

var formatOfExtension = map[string]string{".json": "json", ".csv": "csv", ".parquet": "parquet"}

func fileFormat(opts Options) (string, error) {
	if opts.Format != "" {
		return opts.Format, nil
	}
	format := cmp.Or(formatOfExtension[strings.ToLower(filepath.Ext(opts.Path))], "jsonl")
	if !slices.Contains(opts.Formats, format) {
		return "", usage.Errorf("-o %s: links can't be written as %s; choose one of %s", opts.Path, format, strings.Join(opts.Formats, ", "))
	}
	return format, nil
}
