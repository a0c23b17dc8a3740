// Package download saves the links that match a pattern as files.
package download

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/filestore"
	"github.com/yoink-browser/yoink/internal/web/filename"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/record"
)

// Options say which files to save, and where.
type Options struct {
	Patterns []filters.Pattern
	Store    filestore.Store
	MaxSize  int64
}

// Feature gives each file a record.
func Feature(o Options) visit.Feature {
	return visit.Feature{Around: visit.Queued(o.around), Read: o.followFiles}
}

// wants also tries a URL without its query and fragment, so that *.pdf takes manual.pdf?v=2.
func (o Options) wants(url string) bool {
	bare := url[:strings.IndexAny(url+"?", "?#")]
	return slices.ContainsFunc(o.Patterns, func(p filters.Pattern) bool { return p.Match(url) || p.Match(bare) })
}

// followFiles queues the wanted files that the page links to or embeds, also those that its handler has not followed.
func (o Options) followFiles(ctx context.Context, v *visit.Visit) error {
	if v.Purpose != visit.FromQueue || !v.Page.IsHTML() {
		return nil
	}
	batch := v.NewBatch(store.Batch{})
	for request, err := range v.Unfollowed(ctx, o.wants, true) {
		if err != nil {
			return err
		}
		switch reason, err := v.Follow(ctx, batch, visit.Link{Request: request, Home: v.Page.URL(), Quiet: true}); {
		case err != nil:
			return err
		case reason == extract.ReasonStrategy:
			v.Warn("Options.Download matches links to " + weburl.Hostname(request.URL) + ", which Options.Strategy leaves out")
		case reason == extract.ReasonInclude:
			v.Warn("Options.Download matches links that the include patterns leave out")
		}
	}
	return nil
}

func (o Options) around(ctx context.Context, v *visit.Visit, next visit.Func) error {
	if !o.wants(v.Request.URL) {
		return next(ctx, v)
	}
	if v.Load.Document == nil {
		v.Reset()
		page, err := o.save(ctx, v)
		if page == nil || err != nil {
			return err
		}
		v.Load.Document = page
	}
	err := next(ctx, v)
	if err == nil {
		v.Warn("Options.Download matches this URL, but it leads to a page, so no file was saved")
	}
	return err
}

// save puts a response in the store, and fills its record. If it is a page and no file, it is returned, to be read as one.
func (o Options) save(ctx context.Context, v *visit.Visit) (page *fetch.Exchange, err error) {
	r, load, url := v.Record, v.Load, v.Request.URL
	// Files are often kept on another host than their links say.
	load.Guard.Redirect = v.Scope.Guard(ctx, url, filters.All, v.Filter).Redirect
	response, body, err := v.Loader.Stream(ctx, load)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	r.FinalURL, r.StatusCode, r.Rendered = v.Loader.Published(response.URL), response.Status, string(shortcut.HTTP)
	if response.Status >= http.StatusMultipleChoices {
		return nil, fetch.NewStatusError(response.Status, response.Header)
	}
	content := &measuredReader{source: bufio.NewReader(body), hash: sha256.New(), limit: o.MaxSize}
	mediaType := content.mediaType(response.Header)
	asksForHTML := strings.HasPrefix(path.Ext(weburl.Split(url).Path), ".htm") && weburl.Route(r.FinalURL) == weburl.Route(url)
	if response.IsPage() && strings.Contains(mediaType, "html") && !asksForHTML {
		// A page is held to the scope of pages.
		if err := v.Scope.Guard(ctx, url, v.Options.Strategy, v.Filter).Redirect(r.FinalURL); err != nil {
			return nil, err
		}
		response.Body, err = v.Loader.ReadDocument(content.source)
		return response, err
	}
	if body.Length > o.MaxSize {
		return nil, content.tooLarge()
	}
	name := filename.ForFile(extract.Key(&extract.Request{URL: url}, false), extensionOf(response.Header, mediaType))
	err = o.Store.Put(ctx, name, content)
	if content.err != nil {
		return nil, content.err
	} else if err != nil {
		return nil, visit.Fatal(fmt.Errorf("saving a file in Options.DownloadDir: %w", err))
	}
	r.File = &record.File{Path: name, Size: content.size, SHA256: hex.EncodeToString(content.hash.Sum(nil)), Type: mediaType}
	return nil, nil
}
