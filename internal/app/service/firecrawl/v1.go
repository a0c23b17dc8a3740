package firecrawl

import "slices"

const defaultV1MaxDepth = 10

// DecodeV1 is Decode for a request to version 1, whose options it gives the names that they have in version 2.
func DecodeV1(body []byte, request any) error {
	return decode(body, request, func(options map[string]any) {
		if nested, is := options["scrapeOptions"].(map[string]any); is {
			upgradeScrape(nested)
		}
		upgradeScrape(options)
		switch request.(type) {
		case *CrawlRequest:
			upgradeSitemap(options)
			rename(options, "allowBackwardLinks", "crawlEntireDomain")
			if options["maxDepth"] == nil {
				options["maxDepth"] = defaultV1MaxDepth
			}
		case *MapRequest:
			upgradeSitemap(options)
		}
	})
}

// rename lets the new name win.
func rename(options map[string]any, old, name string) {
	if options[name] == nil {
		options[name] = options[old]
	}
	delete(options, old)
}

func upgradeScrape(options map[string]any) {
	rename(options, "parsePDF", "parsers")
	rename(options, "geolocation", "location")
	formats, _ := options["formats"].([]any)
	if i := slices.Index(formats, any("screenshot@fullPage")); i >= 0 {
		formats[i] = map[string]any{"type": "screenshot", "fullPage": true}
	}
}

func upgradeSitemap(options map[string]any) {
	if options["ignoreSitemap"] == true {
		options["sitemap"] = "skip"
	}
	if options["sitemapOnly"] == true {
		options["sitemap"] = "only"
	}
	delete(options, "ignoreSitemap")
	delete(options, "sitemapOnly")
}
