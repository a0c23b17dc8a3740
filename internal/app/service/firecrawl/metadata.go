package firecrawl

import (
	"context"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
)

const otherLocales = "ogLocaleAlternate"

// metaNames has the meta elements that a record's metadata lacks, by the name that a document gives each.
var metaNames = map[string]string{
	"robots": "robots", "publishedTime": "article:published_time", "modifiedTime": "article:modified_time", "articleSection": "article:section",
}

func readMeta(ctx context.Context, page *crawl.Page, metadata map[string]any) error {
	meta, err := page.Meta(ctx)
	for key, name := range metaNames {
		if values := meta[name]; values != nil {
			metadata[key] = values[0]
		}
	}
	if tags := meta["article:tag"]; tags != nil {
		metadata["articleTag"] = strings.Join(tags, ", ")
	}
	if locales := meta["og:locale:alternate"]; locales != nil {
		metadata[otherLocales] = locales
	}
	return err
}
