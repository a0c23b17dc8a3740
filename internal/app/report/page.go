package report

import (
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// The most bytes that are kept of a text, and of a URL that is linked to.
const (
	maxText = 200
	maxHref = 1000
)

// shown returns text without passwords or control characters, cut to about most bytes.
func shown(text string, most int) string {
	// Masking is slow, and text without these has no password.
	if strings.ContainsAny(text, "@=") {
		text = weburl.Mask(text)
	}
	text = output.Printable(text)
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}

// An address is a URL as the report shows it.
type address struct {
	Text string
	// Href is empty unless the URL is http or https. It has no user or password.
	Href string
}

func newAddress(url string) address {
	a := address{Text: shown(url, maxText)}
	if href, err := weburl.Resolve("", url); err == nil && weburl.IsHTTP(href) && len(href) <= maxHref {
		p := weburl.Split(href)
		a.Href = weburl.Mask(p.Scheme + "://" + p.Host + p.Path + p.Query + p.Fragment)
	}
	return a
}

// A page is what the report keeps of a record.
type page struct {
	URL                  address
	Title, Status, Error string
	Failed               bool
}

func newPage(r *crawl.Record) *page {
	return &page{
		URL: newAddress(r.URL), Title: shown(r.Title, maxText), Status: status(r), Error: shown(r.Error, 2*maxText), Failed: failed(r),
	}
}
