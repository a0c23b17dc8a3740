package archive

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/page/stylesheet"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// The browser is spared images and fonts, and a page with no script never reaches it. So what a person needs to look at a page is fetched here.

const (
	// assetsAtOnce is what a browser asks of one host.
	assetsAtOnce = 6
	// These bound one page's assets, their size, and how deep style sheets import each other.
	mostAssets, mostAssetBytes, mostImports = 2000, 32 << 20, 4
)

func resolveAll(base string, refs []string) (urls []string) {
	for _, ref := range refs {
		if href, err := weburl.Resolve(base, ref); err == nil {
			urls = append(urls, href)
		}
	}
	return urls
}

// fetchAssets gets those that the archive lacks, and then what the style sheets name.
func (a *Archive) fetchAssets(ctx context.Context, v *visit.Visit, urls []string, policies map[string]string) error {
	for range mostImports {
		var group errgroup.Group
		group.SetLimit(assetsAtOnce)
		for _, url := range urls[:min(len(urls), mostAssets)] {
			url, _, _ = strings.Cut(url, "#")
			if !weburl.IsHTTP(url) {
				continue
			}
			isNew, err := a.fetched.Add(url, []byte{1})
			if err != nil {
				return cmp.Or(err, group.Wait())
			}
			if isNew {
				group.Go(func() error { fetchAsset(ctx, v, url, cmp.Or(policies[url], v.OwnReferrerPolicy)); return nil })
			}
		}
		_ = group.Wait() // none fails
		if urls = a.takeStyleAssets(); len(urls) == 0 {
			break
		}
	}
	return nil
}

// fetchAsset only has to ask, since every exchange is kept. One that fails is kept as that.
func fetchAsset(ctx context.Context, v *visit.Visit, url, referrerPolicy string) {
	request := &extract.Request{URL: url, Source: v.Record.FinalURL, Headers: http.Header{"Accept": {"*/*"}}}
	if v.Scope.Acts(request) {
		return
	}
	_, body, err := v.Loader.Stream(ctx, pageload.Visit{Request: request, ReferrerPolicy: referrerPolicy})
	if err != nil {
		return
	}
	defer body.Close()
	_, _ = io.CopyN(io.Discard, body, mostAssetBytes)
}

// noteStyleSheet queues what a style sheet names, for the next page that fetches assets.
func (a *Archive) noteStyleSheet(url string, content io.Reader) {
	text, _ := io.ReadAll(io.LimitReader(content, mostAssetBytes)) // it has just been written
	urls := resolveAll(url, stylesheet.References(string(text)))
	a.mu.Lock()
	defer a.mu.Unlock()
	a.styleAssets = append(a.styleAssets, urls...)
}

func (a *Archive) takeStyleAssets() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	urls := a.styleAssets
	a.styleAssets = nil
	return urls
}
