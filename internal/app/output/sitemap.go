package output

import (
	"bufio"
	"bytes"
	"cmp"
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
	// Old, unless it is nil, opens the sitemap that this one replaces. A page that has failed keeps its place in it.
	Old Opener
	// Warn, unless it is nil, is told why the sitemap may be shorter than expected.
	Warn func(message string)
}

type sitemapRecords struct {
	out io.Writer
	SitemapOptions
	// best has a listing for each original. At Close, entries gets each one's element, by its URL.
	best, entries *diskmap.Map
	// answered has whether each address has failed for now, by its key. hasFailed is set if any has.
	answered  *diskmap.Map
	hasFailed bool
	// partSizes has the number of entries of each file, and lastBytes the size of the last.
	partSizes []int
	lastBytes int
	// origins has what decides the one origin that a sitemap may hold.
	origins map[string]originShare
	// folder is the longest that all URLs are in, which is where the protocol wants their sitemap.
	folder string
	// elsewhere counts the pages whose canonical address is on another origin.
	elsewhere int
}

// NewSitemap returns a writer that lists the final, canonical, indexable pages, each once. It writes at Close.
// Past the protocol's limits, it writes an index of parts.
func NewSitemap(out io.Writer, opts SitemapOptions) (RecordWriter, error) {
	s := &sitemapRecords{out: out, SitemapOptions: opts, partSizes: []int{0}, origins: map[string]originShare{}}
	for _, table := range []**diskmap.Map{&s.best, &s.entries, &s.answered} {
		var err error
		if *table, err = diskmap.New(); err != nil {
			s.removeTables()
			return nil, err
		}
	}
	return s, nil
}

func (s *sitemapRecords) removeTables() {
	for _, table := range []*diskmap.Map{s.best, s.entries, s.answered} {
		if table != nil {
			table.Close()
		}
	}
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
	if err := s.noteAnswer(r); err != nil {
		return err
	}
	if r = LastGood(r); r == nil || r.Change == crawl.ChangeMissed && r.DuplicateOf != "" {
		return nil
	}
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
	address = asURI(address)
	if len(address) > sitemapURLLen {
		return nil
	}
	share := s.origins[weburl.Origin(address)]
	s.origins[weburl.Origin(address)] = originShare{share.hasStart || r.Depth == 0, share.pages + 1}
	entry := "  <url><loc>" + escapeXML(address) + "</loc>"
	// The date of an app's shell says nothing of its pages.
	if modified, err := http.ParseTime(r.LastModified); err == nil && r.Rendered == "http" {
		entry += "<lastmod>" + modified.UTC().Format(time.RFC3339) + "</lastmod>"
	}
	// A listing is its record's AddressOrder, key, address and element, each on a line.
	listing := strings.Join([]string{r.AddressOrder(), key, address, entry + "</url>\n"}, "\n")
	switch rival, err := s.best.Get(r.Original()); {
	case err != nil:
		return err
	case rival == nil || r.DuplicateOf != "" && listing < string(rival):
		return s.best.Put(r.Original(), []byte(listing))
	case r.DuplicateOf == "":
		// One URL can lead to several pages, as with different payloads.
		return s.best.Put(r.URL+" "+key, []byte(listing))
	}
	return nil
}

// listBest adds the best listing of each page to the entries.
func (s *sitemapRecords) listBest() error {
	origin, others := mainOrigin(s.origins), 0
	for original, err := range s.best.Keys() {
		listing, getErr := s.best.Get(original)
		if err := errors.Join(err, getErr); err != nil {
			return err
		}
		parts := strings.SplitN(string(listing), "\n", 4)
		if weburl.Origin(parts[2]) != origin {
			others++
		} else if err := s.add(parts[1], parts[2], parts[3]); err != nil {
			return err
		}
	}
	if others > 0 && s.Warn != nil {
		s.Warn(fmt.Sprintf("a sitemap holds one host, so it leaves out the pages that are not at %s, %d in all", origin, others))
	}
	return nil
}

func (s *sitemapRecords) add(key, address, entry string) error {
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
	for !strings.HasPrefix(address, s.folder) && len(weburl.Split(s.folder).Path) > 1 {
		s.folder = s.folder[:strings.LastIndex(s.folder[:len(s.folder)-1], "/")+1]
	}
}

func (s *sitemapRecords) Close() error {
	defer s.removeTables()
	if err := cmp.Or(s.listBest(), s.listOld()); err != nil {
		return err
	}
	if s.elsewhere > 0 && s.Warn != nil {
		s.Warn(fmt.Sprintf("the sitemap leaves out the pages whose canonical address is on another site, %d in all: for a folder, --base-url says where it is published", s.elsewhere))
	}
	if s.partSizes[0] == 0 {
		return errors.New("there is no page to list, and a sitemap needs one")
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
