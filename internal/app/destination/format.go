package destination

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/app/usage"
)

var formatOfExtension = map[string]string{".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json", ".csv": "csv", ".parquet": "parquet", ".md": markdownFormat, ".markdown": markdownFormat}

func fileFormat(opts Options) (string, error) {
	if opts.Format != "" {
		return opts.Format, nil
	}
	extension := filepath.Ext(opts.Path)
	format := formatOfExtension[strings.ToLower(extension)]
	if i := slices.IndexFunc(opts.Formats, func(name string) bool { return name == "junit" || name == sitemapFormat }); i >= 0 && strings.EqualFold(extension, ".xml") {
		format = opts.Formats[i]
	}
	if format == markdownFormat && !slices.Contains(opts.Formats, format) {
		format = ""
	}
	if format == "" && extension != "" {
		return "", usage.Errorf("-o %s: the extension %s names no format; choose one with -f: %s",
			opts.Path, extension, strings.Join(opts.Formats, ", "))
	}
	format = cmp.Or(format, "jsonl")
	if !slices.Contains(opts.Formats, format) {
		return "", usage.Errorf("-o %s: links can't be written as %s; choose one of %s", opts.Path, format, strings.Join(opts.Formats, ", "))
	}
	return format, nil
}
