package crawl

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"regexp"
	"strings"

	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// stamp gives a finished record what indexes and later crawls go by.
func (p *Page) stamp(ctx context.Context) error {
	record, header := p.out.record, p.Header()
	read, err := p.loaded.Content(ctx)
	if err != nil {
		return err
	}
	asked, err := p.directives(ctx)
	record.NoIndex, record.Canonical = asked.NoIndex, p.step.loader.Published(canonicalOf(p.URL(), read, header))
	record.ETag, record.LastModified = header.Get("ETag"), header.Get("Last-Modified")
	if !p.loaded.IsHTML() {
		// The body of a file is not downloaded, so its headers stand for it.
		record.ContentHash = hashOf(record.ETag, record.LastModified, header.Get("Content-Length"))
		return err
	}
	framed, framesErr := p.loaded.FramedText(ctx)
	if framesErr != nil {
		return framesErr
	}
	record.ContentHash = hashOf(record.Title, record.Data, read.Main+framed)
	if p.step.earlier != nil && framed == "" {
		if main, similar := p.loaded.PlainMain(read); similar {
			p.out.plainHash = hashOf(record.Title, record.Data, main)
		}
	}
	if p.loaded.Rendered() == shortcut.HTTP && !record.Incomplete && record.ETag+record.LastModified != "" {
		if record.ReadWith = p.spec.readWith; p.out.shaped {
			record.ReadWith += shapedMark
		}
	}
	return err
}

// hashOf returns 128 bits of the values' SHA-256, in hexadecimal.
func hashOf(values ...any) string {
	encoded, _ := encode(values) // they are options, or have been JSON
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:16])
}

var canonicalLink = regexp.MustCompile(`(?i)<([^>]*)>[^<]*;\s*rel\s*=\s*(canonical|"([^"]*\s)?canonical[\s"])`)

func canonicalOf(url string, read content.Content, header http.Header) string {
	written := strings.TrimSpace(read.Canonical)
	if written != "" {
		base, _ := weburl.Resolve(url, read.Base) // a base that is no URL is ignored
		url = cmp.Or(base, url)
	} else if match := canonicalLink.FindStringSubmatch(strings.Join(header.Values("Link"), ",")); match != nil {
		written = match[1]
	} else {
		return ""
	}
	if href, err := weburl.Resolve(url, written); err == nil && weburl.IsHTTP(href) {
		return href
	}
	return ""
}
