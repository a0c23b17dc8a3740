package linkcheck

import (
	"strings"

	"github.com/hbollon/go-edlib"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// commonSchemes are those for which a scheme that differs by one slip is taken. Any other may be some app's.
var commonSchemes = []string{"http", "https", "mailto"}

// judgeSchemes notes the links that are written as htp: or the like.
func (c *Checker) judgeSchemes(p *page) {
	for _, url := range p.OtherSchemes {
		scheme, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(url)), ":")
		for _, meant := range commonSchemes {
			if edlib.OSADamerauLevenshteinDistance(scheme, meant) == 1 && !silences(c.site.filter, url) {
				c.findings.add(url, Problem{URL: weburl.Mask(url), Kind: Unreachable, Detail: scheme + ": seems to be a slip for " + meant + ":"})
				c.findings.addSource(url, c.withoutAnchor(p.FinalURL))
				break
			}
		}
	}
}
