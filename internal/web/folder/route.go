package folder

import (
	"net/http"
	"path"
	"slices"
	"strings"
)

// fileExtensions are those of what a site publishes as files. A dot alone proves nothing: /v1.2 and /users/ann.lee are routes.
var fileExtensions = strings.Fields(`
	.htm .html .xhtml .css .js .mjs .map .wasm .json .jsonl .webmanifest .xml .rss .atom .yaml .yml .txt .md .csv .tsv .ics .vcf
	.pdf .epub .rtf .doc .docx .xls .xlsx .ppt .pptx .odt .ods .odp
	.avif .bmp .gif .ico .jpeg .jpg .png .svg .tif .tiff .webp .eot .otf .ttf .woff .woff2
	.flac .m4a .mp3 .ogg .wav .avi .mkv .mov .mp4 .webm .vtt
	.7z .bz2 .gz .rar .tar .tgz .xz .zip .zst .apk .deb .dmg .exe .iso .jar .msi .rpm .whl`)

// NamesFile reports whether a URL's path ends as that of a file that is no page.
func NamesFile(urlPath string) bool {
	extension := strings.ToLower(path.Ext(urlPath))
	return slices.Contains(fileExtensions, extension) && !strings.Contains(extension, "htm")
}

// isRoute reports whether a request that matches no file asks for one of the app's pages.
func isRoute(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept"), "text/html") && !slices.Contains(fileExtensions, strings.ToLower(path.Ext(r.URL.Path)))
}
