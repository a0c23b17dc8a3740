// Package archive keeps every exchange of a run in a WARC or WACZ file, less its login.
package archive

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/yoink-browser/yoink/internal/diskmap"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/internal/scratch"
	"github.com/yoink-browser/yoink/internal/warc"
	"github.com/yoink-browser/yoink/internal/web/identity"
)

// Options say where an archive goes, and what must stay out of it.
type Options struct {
	// Location is a file or an s3:// URL.
	Location string
	// Resume goes on with what earlier runs have written. IsWorker writes a part of its own beside it.
	Resume, IsWorker bool
	LoggedIn         bool
	// Passwords are what the login types.
	Passwords []string
	Logger    *slog.Logger
}

// An Archive is one that is being written. It is safe for concurrent use.
type Archive struct {
	Options
	file     *file
	dir      *scratch.Dir
	loader   *pageload.Loader
	identity *identity.Identity
	secrets  *secrets
	// fetched has the addresses that have been asked for.
	fetched     *diskmap.Map
	storageOnce sync.Once
	hasPage     atomic.Bool

	mu          sync.Mutex
	styleAssets []string
	err         error
}

// Open finds now what would keep the archive from being written.
func Open(ctx context.Context, o Options, loader *pageload.Loader) (_ *Archive, err error) {
	a := &Archive{Options: o, loader: loader, identity: loader.Identity(), secrets: newSecrets()}
	for _, password := range o.Passwords {
		a.secrets.addGiven(password)
	}
	for _, cookie := range a.identity.Jar.All() {
		a.secrets.givenCookies[cookie.Value] = true
	}
	if a.dir, err = scratch.New(); err != nil {
		return nil, err
	}
	if a.fetched, err = diskmap.New(); err != nil {
		a.dir.Remove()
		return nil, err
	}
	if a.file, err = openFile(ctx, o, a.dir.Path); err != nil {
		a.fetched.Close()
		a.dir.Remove()
		return nil, err
	}
	return a, nil
}

// Feature must come after the login's in the list.
func (a *Archive) Feature() visit.Feature {
	around := func(next visit.Func) visit.Func {
		return func(ctx context.Context, v *visit.Visit) error {
			a.storageOnce.Do(a.noteStorage)
			// A move inside an app, or a page whose scripts are passed over, would leave nothing to replay.
			v.Load.InFull = true
			err := next(ctx, v)
			if failure := a.failure(); failure != nil {
				return visit.Fatal(fmt.Errorf("writing %s: %w", a.Location, failure))
			}
			return err
		}
	}
	return visit.Feature{Transport: a.intercept, Around: around, Read: a.notePage}
}

func (a *Archive) failure() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return cmp.Or(a.err, a.file.writer.Err())
}

func (a *Archive) write(c warc.Capture, err error) {
	if err == nil && c.Request.Method == http.MethodGet && c.Status == http.StatusOK {
		err = a.fetched.Put(a.loader.Published(c.URL), []byte{1})
		if strings.HasPrefix(c.Header.Get("Content-Type"), "text/css") {
			a.noteStyleSheet(a.loader.Published(c.URL), io.NewSectionReader(c.Body, 0, c.Body.Size()))
		}
	}
	// A folder's pages are kept under the addresses that their records have.
	c.URL = a.loader.Published(c.URL)
	if referer := c.Request.Header.Get("Referer"); referer != "" {
		c.Request.Header.Set("Referer", a.loader.Published(referer))
	}
	if err == nil {
		err = a.file.writer.Write(c)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.err = cmp.Or(a.err, err)
}

// noteStorage keeps what an app finds in storage at its start, such as who is signed in, with stand-ins for its tokens.
func (a *Archive) noteStorage() {
	items := a.identity.Storage.Items()
	if len(items) == 0 {
		return
	}
	for _, item := range items {
		a.secrets.learnFromItem(item.Name, *item.Value)
	}
	for i, item := range items {
		items[i].Name, items[i].Value = a.secrets.scrubString(item.Name), new(a.secrets.scrubString(*item.Value))
	}
	encoded, _ := plainjson.Marshal(items)                                         // plain data
	_ = a.file.writer.Note("urn:yoink-browser:storage", warc.StorageType, encoded) // the Writer keeps its error
}

// notePage fetches the page's assets before its record is stored, and lists it.
func (a *Archive) notePage(ctx context.Context, v *visit.Visit) error {
	if v.Purpose == visit.Offline {
		return nil
	}
	a.hasPage.Store(true)
	if !v.Page.IsHTML() {
		return nil
	}
	named, err := v.Page.References(ctx)
	if err != nil {
		return err
	}
	if err := a.fetchAssets(ctx, v, slices.Concat(named.Code, named.Images), named.ReferrerPolicies); err != nil {
		return visit.Fatal(err)
	}
	page := warc.Page{URL: a.secrets.scrubString(v.Record.URL), Title: a.secrets.scrubString(v.Record.Title), Time: v.Record.CrawledAt}
	encoded, _ := plainjson.Marshal(page) // plain data
	return a.file.writer.Note(page.URL, warc.PageType, encoded)
}

// Save uploads what there is so far, if the archive is in S3, so that a resume on another machine finds it.
func (a *Archive) Save(ctx context.Context) error { return a.file.save(ctx) }

// Close gives the archive its name. A run that broke off, or read no page, does not replace an earlier run's archive.
func (a *Archive) Close(brokeOff bool) error {
	defer a.dir.Remove()
	defer a.fetched.Close()
	if err := a.file.close(context.Background(), !brokeOff && a.hasPage.Load()); err != nil {
		return fmt.Errorf("writing %s: %w", a.Location, err)
	}
	return nil
}
