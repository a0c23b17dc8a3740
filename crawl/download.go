package crawl

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/internal/filestore"
	"github.com/yoink-browser/yoink/internal/web/filename"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// The defaults of Options.DownloadDir and Options.MaxDownloadSize, which is 1 GiB.
const (
	DefaultDownloadDir     = "downloads"
	DefaultMaxDownloadSize = 1 << 30
)

// A downloader saves the URLs that Options.Download matches. It is nil if there are no patterns.
type downloader struct {
	patterns []filters.Pattern
	store    filestore.Store
	maxSize  int64
}

func newDownloader(ctx context.Context, o Options) (_ *downloader, err error) {
	d := &downloader{maxSize: cmp.Or(o.MaxDownloadSize, DefaultMaxDownloadSize)}
	switch {
	case o.MaxDownloadSize < 0:
		return nil, badOptions("Options.MaxDownloadSize %d is negative", o.MaxDownloadSize)
	case len(o.Download) == 0 && o.DownloadDir != "":
		return nil, badOptions("Options.DownloadDir needs Options.Download to say which links to save, such as '*.pdf'")
	case len(o.Download) == 0:
		return nil, nil
	}
	for _, source := range o.Download {
		pattern, err := filters.Parse(source)
		if err != nil {
			return nil, badOptions("Options.Download: %w", err)
		}
		if warning := pattern.Warning(); warning != "" {
			o.Logger.Warn(warning)
		}
		d.patterns = append(d.patterns, pattern)
	}
	if d.store, err = filestore.Open(ctx, cmp.Or(o.DownloadDir, DefaultDownloadDir)); err != nil {
		return nil, badOptions("Options.DownloadDir: %w", err)
	}
	return d, nil
}

// wants also tries a URL without its query and fragment, so that *.pdf takes manual.pdf?v=2.
func (d *downloader) wants(url string) bool {
	if d == nil {
		return false
	}
	bare := url[:strings.IndexAny(url+"?", "?#")]
	return slices.ContainsFunc(d.patterns, func(p filters.Pattern) bool { return p.Match(url) || p.Match(bare) })
}

// enqueueDownloads queues the page's links to wanted files, also those that its handler has not followed.
func (p *Page) enqueueDownloads(ctx context.Context) error {
	s, followed := p.step, map[string]bool{}
	if s.downloads == nil {
		return nil
	}
	for _, batch := range p.out.found {
		for _, url := range batch.urls {
			followed[url] = true
		}
	}
	var batch found
	opts := extract.Options{Strategy: filters.All, Filter: filters.Func(s.downloads.wants)}
	for request, err := range extract.All(ctx, currentPage{p.loaded}, opts) {
		if err != nil {
			return err
		}
		if followed[request.URL] {
			continue
		}
		switch s.scope.JudgeFrom(ctx, p.URL(), request, s.options.Strategy, s.options.Filter) {
		case "":
			if err := batch.add(queued{Request: request, Strategy: s.options.Strategy, SourceText: p.out.textLength}); err != nil {
				return err
			}
		case extract.ReasonStrategy:
			p.out.warnOnce("Options.Download matches links to " + weburl.Hostname(request.URL) + ", which Options.Strategy leaves out")
		case extract.ReasonInclude:
			p.out.warnOnce("Options.Download matches links that the include patterns leave out")
		}
	}
	if len(batch.Entries) > 0 {
		p.out.found = append(p.out.found, batch)
	}
	return nil
}

// A storeError is a failure to keep a file, such as a full disk. It ends the run, and the work stays queued.
type storeError struct{ error }

func (e *storeError) Unwrap() error { return e.error }

// download saves a response, and fills its record. If it is a page and no file, it is returned, to be read as one.
func (s *step) download(ctx context.Context, visit pageload.Visit, record *Record) (page *fetch.Exchange, err error) {
	d, url := s.downloads, visit.Request.URL
	// Files are often kept on another host than their links say.
	visit.Guard.Redirect = s.scope.Guard(ctx, url, filters.All, s.options.Filter).Redirect
	response, body, err := s.loader.Stream(ctx, visit)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	record.FinalURL, record.StatusCode, record.Rendered = s.loader.Published(response.URL), response.Status, string(shortcut.HTTP)
	if response.Status >= http.StatusMultipleChoices {
		return nil, fetch.NewStatusError(response.Status, response.Header)
	}
	content := &measuredReader{source: bufio.NewReader(body), hash: sha256.New(), limit: d.maxSize}
	mediaType := content.mediaType(response.Header)
	asksForHTML := strings.HasPrefix(path.Ext(weburl.Split(url).Path), ".htm") && routeOf(record.FinalURL) == routeOf(url)
	if response.IsPage() && strings.Contains(mediaType, "html") && !asksForHTML {
		if err := s.judgePageRedirect(ctx, url, record.FinalURL); err != nil {
			return nil, err
		}
		response.Body, err = s.loader.ReadDocument(content.source)
		return response, err
	}
	if body.Length > d.maxSize {
		return nil, content.tooLarge()
	}
	name := filename.ForFile(extract.Key(&extract.Request{URL: url}, false), extensionOf(response.Header, mediaType))
	if err := d.store.Put(ctx, name, content); content.err != nil {
		return nil, content.err
	} else if err != nil {
		return nil, &storeError{fmt.Errorf("saving a file in Options.DownloadDir: %w", err)}
	}
	record.File = &File{Path: name, Size: content.size, SHA256: hex.EncodeToString(content.hash.Sum(nil)), Type: mediaType}
	return nil, nil
}

// judgePageRedirect holds a download that has turned out to be a page to the scope of pages.
func (s *step) judgePageRedirect(ctx context.Context, from, to string) error {
	return s.scope.Guard(ctx, from, s.options.Strategy, s.options.Filter).Redirect(to)
}

// extensionOf names the kind of a file whose URL does not. The rest of the server's name for it is never used.
func extensionOf(header http.Header, mediaType string) string {
	_, params, _ := mime.ParseMediaType(header.Get("Content-Disposition")) // one that can't be read names nothing
	if extension := path.Ext(params["filename"]); extension != "" {
		return strings.ToLower(extension)
	}
	// The system's table of types differs between machines, and a name must not.
	switch _, subtype, _ := strings.Cut(mediaType, "/"); subtype {
	case "plain":
		return ".txt"
	case "svg+xml":
		return ".svg"
	default:
		return "." + subtype
	}
}

// A measuredReader counts and hashes what is read, and refuses more than a limit.
type measuredReader struct {
	source      *bufio.Reader
	hash        hash.Hash
	size, limit int64
	// err tells the source's failure from the store's.
	err error
}

func (r *measuredReader) Read(into []byte) (int, error) {
	n, err := r.source.Read(into)
	r.hash.Write(into[:n])
	if r.size += int64(n); r.size > r.limit {
		err = r.tooLarge()
	}
	if !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}

func (r *measuredReader) tooLarge() error {
	return fmt.Errorf("the file is larger than the limit of %d bytes: raise Options.MaxDownloadSize to save it", r.limit)
}

// mediaType sniffs the content if the server has named no type.
func (r *measuredReader) mediaType(header http.Header) string {
	mediaType, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if mediaType == "" {
		start, _ := r.source.Peek(512) // a fault shows again when the rest is read
		mediaType, _, _ = mime.ParseMediaType(http.DetectContentType(start))
	}
	return mediaType
}
