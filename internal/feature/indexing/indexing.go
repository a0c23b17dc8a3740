// Package indexing gives a record what indexes and later crawls go by: its hash, validators, canonical address and noindex.
package indexing

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"strings"

	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/page/fingerprint"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/record"
)

// Feature comes after all that saves data, since the hash covers that.
func Feature() visit.Feature { return visit.Feature{Read: read} }

func read(ctx context.Context, v *visit.Visit) error {
	r, page, header := v.Record, v.Page, v.Page.Response().Header
	read, err := page.Content(ctx)
	if err != nil {
		return err
	}
	asked, err := v.Directives(ctx)
	if err != nil {
		return err
	}
	r.NoIndex, r.Canonical = asked.NoIndex, v.Loader.Published(canonicalOf(page.URL(), read, header))
	r.ETag, r.LastModified = header.Get("ETag"), header.Get("Last-Modified")
	if !page.IsHTML() {
		// The body of a file is not downloaded, so its headers stand for it.
		basis, etag := fingerprint.ByLength, ""
		if hasSoundETag(r) {
			basis, etag = fingerprint.ByETag, r.ETag
		}
		r.ContentHash = fingerprint.OfFile(basis, etag, header.Get("Content-Length")).String()
		return nil
	}
	framed, err := page.FramedText(ctx)
	if err != nil {
		return err
	}
	main := v.Main
	main.Title, main.Data, main.Rows = r.Title, r.Values(), r.Rows
	if main.Content == "" && main.Selectors == "" {
		main.Content = read.Main + framed
	}
	r.ContentHash, v.TextHash = fingerprint.Of(main).String(), fingerprint.TextHash(r.Title, r.Values(), read.Main+framed)
	if page.IsStatic() && !r.Incomplete && hasSoundETag(r) {
		r.ReadWith = v.Spec().ReadWith(v.ChoseLinks) + " " + v.TextHash
	}
	return nil
}

// firstRealYear comes after the dates that reproducible builds give to every file: 1970, 1980, 1985 and 2000.
const firstRealYear = 2001

// hasSoundETag reports whether the ETag can be expected to change with the content. Many servers make it of the file's date
// and length, so with a constant date it says no more than the length does.
func hasSoundETag(r *record.Record) bool {
	modified, err := http.ParseTime(r.LastModified)
	return r.ETag != "" && (err != nil || modified.Year() >= firstRealYear)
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
