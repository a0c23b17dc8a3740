package output

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/internal/web/filename"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const removed = "removed"

// addressOf returns a URL as it is whichever link to its page was found first.
func (f *markdownFolder) addressOf(url string) string {
	if !weburl.IsHTTP(url) {
		return url
	}
	return extract.Key(&extract.Request{URL: url}, f.keepFragments)
}

// place returns the record as its file shows it, and the file's name. That is "" if another file has the page.
func (f *markdownFolder) place(r *crawl.Record) (*crawl.Record, string, error) {
	shown := *r
	shown.URL, shown.FinalURL = f.addressOf(r.URL), f.addressOf(r.FinalURL)
	data, _ := plainjson.Marshal(r.Values()) // a fault shows when the page is written
	hash := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %s", r.Title, cmp.Or(r.Markdown, r.Text), data)))
	name := filename.ForPage(shown.URL)
	taken, err := f.settled.Get(name)
	if err != nil || string(taken) == hash {
		return nil, "", err
	}
	// Targets that differ only in a fragment can show different things.
	if taken != nil && string(taken) != removed {
		shown = *r
		if name = filename.ForPage(r.URL); name == filename.ForPage(f.addressOf(r.URL)) {
			name = filename.ForPage(r.URL + "#" + hash)
		}
	}
	if r.DuplicateOf == "" {
		if isHolder, err := f.claim(filename.ForPage(cmp.Or(shown.FinalURL, shown.URL)), hash, name); !isHolder || err != nil {
			return nil, "", err
		}
	}
	if isBest, err := f.claimAmongDuplicates(r, name); !isBest || err != nil {
		return nil, "", err
	}
	return &shown, name, f.settled.Put(name, []byte(hash))
}

// claim leaves one file for the URLs that redirect to one page, whatever their order: the page's own, or else the first by name.
// An app may show several pages under one address, so the content has to be the same too.
func (f *markdownFolder) claim(own, hash, name string) (isHolder bool, err error) {
	key := own + " " + hash
	stored, err := f.holders.Get(key)
	switch holder := string(stored); {
	case err != nil:
		return false, err
	case holder == "" || holder == name:
	case name == own || holder != own && name < holder:
		err = f.remove(holder)
	default:
		return false, f.remove(name)
	}
	return true, cmp.Or(err, f.holders.Put(key, []byte(name)))
}

// claimAmongDuplicates leaves one file for a page and its duplicates, whatever their order.
func (f *markdownFolder) claimAmongDuplicates(r *crawl.Record, name string) (isBest bool, err error) {
	key, order := "original "+r.Original(), r.AddressOrder()
	stored, err := f.holders.Get(key)
	switch holder, holdersOrder, _ := strings.Cut(string(stored), "\n"); {
	case err != nil:
		return false, err
	case r.DuplicateOf == "" || holder == "" || holder == name:
	case order < holdersOrder:
		err = f.remove(holder)
	default:
		return false, f.remove(name)
	}
	return true, cmp.Or(err, f.holders.Put(key, []byte(name+"\n"+order)))
}

func (f *markdownFolder) remove(name string) error {
	return cmp.Or(f.store.Remove(f.ctx, name), f.settled.Put(name, []byte(removed)))
}
