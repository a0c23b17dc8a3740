package linkcheck

import (
	"context"
	"net/http"
	"strings"

	"github.com/yoink-browser/yoink/internal/page/stylesheet"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const mostSheetBytes = 8 << 20

// readSheet asks for the files that one of the site's own stylesheets names. Another site's is not the user's to mend.
func (c *Checker) readSheet(ctx context.Context, q question, r reply) {
	if r.err != nil || !q.isResource || !c.site.owns(r.URL) || !strings.HasPrefix(r.Header.Get("Content-Type"), "text/css") {
		return
	}
	q.maxBody = mostSheetBytes
	if r = c.request(ctx, http.MethodGet, q); r.err != nil {
		c.findings.add(c.keyOf(q.url), Problem{URL: q.url, Kind: Unverified, Detail: "it answers, but could not be read: " + weburl.Mask(r.err.Error())})
		return
	}
	for _, ref := range stylesheet.References(string(r.Start)) {
		url, err := weburl.Resolve(r.URL, ref)
		if err != nil || !weburl.IsHTTP(url) || !c.wants(url) {
			continue
		}
		url, _, _ = strings.Cut(url, "#")
		c.findings.addSource(c.keyOf(url), q.url)
		if c.asker.add(ctx, question{url: url, isResource: true, source: r.URL}) {
			c.links.Add(1)
		}
	}
}
