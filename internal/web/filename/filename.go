// Package filename gives a URL a place in a folder.
//
// A name depends on the URL alone, so it is the same in every run. Two URLs never share one, even where case is ignored.
// It is relative, has / between its parts, stays in the folder, and is valid on Windows.
//
// A plain https URL keeps its look: https://example.com/guide/setup becomes example.com/guide/setup.md. If anything
// had to be changed or left out, ~ and a hash of the URL go before the extension.
package filename

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"regexp"
	"strings"
	"unicode"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// These keep a name within what file systems take, with room for the folder's own path.
const (
	longestPart    = 60
	longestFolders = 120
)

var (
	extension = regexp.MustCompile(`^\.[a-z0-9]{1,10}$`)
	// These end the address of a program, or a number such as 2301.12345, and say nothing of what comes back.
	noExtension = regexp.MustCompile(`^\.(\d+(v\d+)?|php\d?|aspx?|as[hm]x|axd|jspx?|cgi|cfm|do|action)$`)
	device      = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// ForPage returns the name of a page's Markdown file.
func ForPage(url string) string {
	host, folders, last := split(url)
	folder, stem := folderOf(host, folders), slug(last)
	if last == "" || last == "index" {
		return join(folder, "index", ".md", url, url == "https://"+folder+"/")
	}
	return join(folder, stem, ".md", url, url == "https://"+folder+"/"+stem && stem != "index")
}

// ForFile returns the name of a download. It ends in the URL's extension, or else in fallback, such as ".pdf".
// No download has the name of a page, so both can share a folder.
func ForFile(url, fallback string) string {
	host, folders, last := split(url)
	ending := path.Ext(last)
	ext := strings.ToLower(ending)
	if !extension.MatchString(ext) || noExtension.MatchString(ext) {
		if ending, ext = "", fallback; !extension.MatchString(ext) {
			ext = ".bin"
		}
	} else if strings.HasSuffix(last, ".tar"+ending) {
		ending, ext = ".tar"+ending, ".tar"+ext
	}
	folder, stem := folderOf(host, folders), slug(strings.TrimSuffix(last, ending))
	if ext == ".md" {
		return join(folder, stem+"~file", ext, url, false)
	}
	return join(folder, stem, ext, url, url == "https://"+folder+"/"+stem+ext)
}

func split(url string) (host string, folders []string, last string) {
	if _, rest, ok := strings.Cut(url, "://"); ok {
		url = rest
	}
	url, fragment, _ := strings.Cut(url, "#")
	url, _, _ = strings.Cut(url, "?")
	if route := strings.TrimPrefix(fragment, "!"); strings.HasPrefix(route, "/") {
		url = strings.TrimSuffix(url, "/") + route
	}
	host, url, _ = strings.Cut(url, "/")
	parts := strings.Split(url, "/")
	return host[strings.LastIndexByte(host, '@')+1:], parts[:len(parts)-1], parts[len(parts)-1]
}

// folderOf returns folders that have no dot below the host's, so that none can have the name of a file.
func folderOf(host string, folders []string) string {
	folder := cmp.Or(strings.Trim(clean(host, "._"), "."), "local")
	if device.MatchString(folder) || folder == "llms.txt" {
		folder = "_" + folder
	}
	for _, part := range folders {
		if part = slug(part); len(folder)+len(part) < longestFolders {
			folder += "/" + part
		}
	}
	return folder
}

func slug(part string) string {
	name := cmp.Or(clean(weburl.Unescape(part), "_"), "index")
	if device.MatchString(name) {
		return "_" + name
	}
	return name
}

// clean keeps letters in lower case, digits and the given signs, and turns each run of anything else into a dash.
func clean(text, signs string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(signs, r)
	})
	text = strings.Join(words, "-")
	return strings.ToValidUTF8(text[:min(len(text), longestPart)], "")
}

// join adds the hash unless the URL can be read back from the name. File systems fold letters outside ASCII in many ways.
func join(folder, stem, ext, url string, exact bool) string {
	if !exact || strings.ContainsFunc(url, func(r rune) bool { return r > unicode.MaxASCII }) {
		sum := sha256.Sum256([]byte(url))
		stem += "~" + hex.EncodeToString(sum[:8])
	}
	return folder + "/" + stem + ext
}
