package linkcheck

import (
	"context"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// inspectFolder finds out whether a folder is a site of separate pages. It is served with its front page in place of any
// that it lacks, as an app needs. With no router, that would hide every missing page.
func (c *Checker) inspectFolder(ctx context.Context) error {
	starts := c.crawler.StartURLs()
	if c.options.Crawl.Folder == "" || len(starts) != 1 {
		return nil
	}
	front, err := c.visit(ctx, starts[0], "")
	if err != nil {
		return err
	}
	isOtherFile := func(url string) bool {
		if weburl.Origin(url) != weburl.Origin(front.URL) || strings.TrimSuffix(weburl.Split(url).Path, "index.html") == weburl.Split(front.URL).Path {
			return false
		}
		answer, err := c.crawler.Ask(ctx, &extract.Request{URL: url, Method: http.MethodHead}, crawl.AskOptions{Filter: c.redirectFilter()})
		return err == nil && answer.StatusCode == http.StatusOK && isHTML(answer.Header) && answer.Header.Get(folder.FallbackHeader) == ""
	}
	if !slices.ContainsFunc(front.Links, isOtherFile) {
		return nil
	}
	unknown, err := c.probe(ctx, starts[0])
	if unknown == nil || !unknown.suggests(front) || weburl.Split(unknown.model.FinalURL).Path != weburl.Split(unknown.model.URL).Path {
		return err
	}
	// An app may draw its front page for unknown routes, and still have routes.
	for _, url := range front.Links {
		if weburl.Origin(url) != weburl.Origin(front.URL) || !c.isFallback(ctx, url) {
			continue
		}
		if p, err := c.visit(ctx, url, ""); err != nil || p.IsHTML && !isMostlyAlike(p.MainText, front.MainText) {
			return err
		}
	}
	c.isStatic = true
	return nil
}

func (c *Checker) isFallback(ctx context.Context, url string) bool {
	answer, err := c.crawler.Ask(ctx, &extract.Request{URL: url, Method: http.MethodHead}, crawl.AskOptions{Filter: c.redirectFilter()})
	return err == nil && answer.Header.Get(folder.FallbackHeader) != ""
}

// isMostlyAlike allows for the front page at another depth, where its relative scripts are missing and add no text.
func isMostlyAlike(text, front string) bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(front) {
		words[word] = true
	}
	return !slices.ContainsFunc(strings.Fields(text), func(word string) bool { return !words[word] })
}

// isBesideFolder reports whether a URL is on the host where the folder is published, but no part of it.
func (c *Checker) isBesideFolder(url string) bool {
	baseURL := c.options.Crawl.BaseURL
	return baseURL != "" && weburl.Origin(url) == weburl.Origin(baseURL) && !strings.HasPrefix(weburl.Split(url).Path+"/", c.folderPath())
}

// folderPath returns the path at which the folder is published, with both slashes.
func (c *Checker) folderPath() string {
	return strings.TrimSuffix(strings.TrimSuffix(weburl.Split(c.options.Crawl.BaseURL).Path, "index.html"), "/") + "/"
}

// isReadersServer reports whether a folder's link is to a server that its reader runs, as in "open localhost:3000".
func (c *Checker) isReadersServer(url string) bool {
	host := weburl.Hostname(url)
	address, _ := netip.ParseAddr(strings.Trim(host, "[]")) // a name is no address
	return c.options.Crawl.Folder != "" && !c.site.owns(url) && (host == "localhost" || address.IsLoopback() || address.IsUnspecified())
}
