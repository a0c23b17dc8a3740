package output

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/diskmap"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// The limits of sitemaps.org, for one file. The size leaves room for the root element.
const (
	sitemapURLs   = 50_000
	sitemapBytes  = 50<<20 - 1024
	sitemapURLLen = 2047
)

const sitemapStart = xml.Header + "<%s xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n"

// SitemapOptions are for what one stream can't hold.
type SitemapOptions struct {
	// WritePart writes a numbered file beside the sitemap, from 1, and returns its name. Without it, a sitemap that needs parts is an error.
	WritePart func(number int, write func(io.Writer) error) (name string, err error)
	// Warn, unless it is nil, is told why the sitemap may be shorter than expected.
	Warn func(message string)
}

type sitemapRecords struct {
	out io.Writer
	SitemapOptions
	// entries has each page's element, by its URL.
	entries *diskmap.Map
	// partSizes has the number of entries of each file, and lastBytes the size of the last.
	partSizes []int
	lastBytes int
	// folder is the longest that all URLs of the first origin are in, which is where the protocol wants their sitemap.
	folder string
	// elsewhere counts the pages whose canonical address is on another origin.
	elsewhere int
}

// NewSitemap returns a writer that lists the final, canonical, indexable pages, each once. It writes at Close.
// Past the protocol's limits, it writes an index of parts.
func NewSitemap(out io.Writer, opts SitemapOptions) (RecordWriter, error) {
	entries, err := diskmap.New()
	return &sitemapRecords{out: out, SitemapOptions: opts, entries: entries, partSizes: []int{0}}, err
}

// indexedURL returns the address under which a search engine knows a page: with no fragment, login or tracking parameter.
func indexedURL(href string) (address, key string) {
	p := weburl.Split(href)
	address = p.Scheme + "://" + p.Host + p.Path + p.Query
	if key = extract.Key(&extract.Request{URL: address}, false); len(key) < len(address) {
		return key, key
	}
	return address, key
}

func (s *sitemapRecords) Write(r *crawl.Record) error {
	if r.Error != "" || r.StatusCode != http.StatusOK || r.NoIndex || r.File != nil || r.Title+r.Text == "" && len(r.Links) == 0 || !weburl.IsHTTP(r.FinalURL) {
		return nil
	}
	address, key := indexedURL(r.FinalURL)
	if r.Canonical != "" {
		canonical, canonicalKey := indexedURL(r.Canonical)
		if weburl.Origin(canonical) != weburl.Origin(address) {
			s.elsewhere++
		}
		if address = canonical; canonicalKey != key {
			return nil
		}
	}
	if len(address) > sitemapURLLen {
		return nil
	}
	entry := "  <url><loc>" + escapeXML(address) + "</loc>"
	// The date of an app's shell says nothing of its pages.
	if modified, err := http.ParseTime(r.LastModified); err == nil && r.Rendered == "http" {
		entry += "<lastmod>" + modified.UTC().Format(time.RFC3339) + "</lastmod>"
	}
	entry += "</url>\n"
	if isNew, err := s.entries.Add(key, []byte(entry)); !isNew {
		return err
	}
	if s.partSizes[len(s.partSizes)-1] == sitemapURLs || s.lastBytes+len(entry) > sitemapBytes {
		s.partSizes, s.lastBytes = append(s.partSizes, 0), 0
	}
	s.partSizes[len(s.partSizes)-1]++
	s.lastBytes += len(entry)
	s.narrowFolder(address)
	return nil
}

func (s *sitemapRecords) narrowFolder(address string) {
	address, _, _ = strings.Cut(address, "?")
	if s.folder == "" {
		s.folder = address[:strings.LastIndex(address, "/")+1]
	}
	for weburl.Origin(address) == weburl.Origin(s.folder) && !strings.HasPrefix(address, s.folder) && len(weburl.Split(s.folder).Path) > 1 {
		s.folder = s.folder[:strings.LastIndex(s.folder[:len(s.folder)-1], "/")+1]
	}
}

func (s *sitemapRecords) Close() error {
	defer s.entries.Close()
	if s.elsewhere > 0 && s.Warn != nil {
		s.Warn(fmt.Sprintf("the sitemap leaves out the pages whose canonical address is on another site, %d in all: for a folder, --base-url says where it is published", s.elsewhere))
	}
	next, stop := iter.Pull2(s.entries.Keys())
	defer stop()
	writePart := func(w io.Writer, size int) error {
		out := bufio.NewWriterSize(w, bufferSize)
		_, _ = fmt.Fprintf(out, sitemapStart, "urlset") // Flush reports it
		for range size {
			key, err, _ := next()
			entry, getErr := s.entries.Get(key)
			if err := errors.Join(err, getErr); err != nil {
				return err
			}
			_, _ = out.Write(entry)
		}
		_, _ = out.WriteString("</urlset>\n")
		return out.Flush()
	}
	if len(s.partSizes) == 1 {
		return writePart(s.out, s.partSizes[0])
	}
	if s.WritePart == nil {
		return errors.Join(writePart(s.out, s.partSizes[0]),
			fmt.Errorf("one sitemap holds only the first %d of these pages: -o sitemap.xml writes an index and its parts", s.partSizes[0]))
	}
	index := fmt.Sprintf(sitemapStart, "sitemapindex")
	for i, size := range s.partSizes {
		name, err := s.WritePart(i+1, func(w io.Writer) error { return writePart(w, size) })
		if err != nil {
			return err
		}
		index += "  <sitemap><loc>" + escapeXML(s.folder+url.PathEscape(name)) + "</loc></sitemap>\n"
	}
	_, err := io.WriteString(s.out, index+"</sitemapindex>\n")
	return err
}

func escapeXML(text string) string {
	var escaped bytes.Buffer
	_ = xml.EscapeText(&escaped, []byte(text)) // a buffer takes all
	return escaped.String()
}
