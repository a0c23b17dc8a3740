package destination

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/yoink-browser/yoink/internal/app/output"
)

const sitemapFormat = "sitemap"

// newSitemap puts the parts of a large sitemap beside it: sitemap-1.xml, sitemap-2.xml and so on.
func (d *Destination) newSitemap(ctx context.Context, out *sink) (output.RecordWriter, error) {
	opts := output.SitemapOptions{Warn: func(message string) { d.log.Warn(message) }}
	if d.stdout == nil {
		// What was crawled is still written after a stop.
		ctx := context.WithoutCancel(ctx)
		opts.Old = d.openOld(ctx)
		opts.WritePart = func(number int, write func(io.Writer) error) (string, error) {
			part := &Destination{path: d.partPath(number), log: d.log}
			if out.isBroken && d.hasOld(ctx) {
				part.path += partialSuffix
			}
			if err := part.check(ctx, "-o", nil); err != nil {
				return "", err
			}
			return filepath.Base(part.path), part.Write(ctx, write)
		}
	}
	return output.NewSitemap(out, opts)
}

func (d *Destination) partPath(number int) string {
	extension := filepath.Ext(d.path)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(d.path, extension), number, extension)
}
