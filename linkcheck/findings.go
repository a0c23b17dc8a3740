package linkcheck

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// findings are the problems so far, by the key of their page, and for an anchor with its fragment. They are safe for concurrent use.
type findings struct {
	mu    sync.Mutex
	byKey map[string]*Problem
	// sources has, by the same keys, those that no page's pointsTo shows.
	sources map[string][]string
}

func (f *findings) addSource(key, source string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.sources == nil {
		f.sources = map[string][]string{}
	}
	f.sources[key] = append(f.sources[key], source)
}

// unfinished is for a URL that the check had no time for.
func unfinished(url string) Problem {
	return Problem{URL: url, Kind: Unverified, Detail: "the check ended before it got there"}
}

func (f *findings) add(key string, problem Problem) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.byKey == nil {
		f.byKey = map[string]*Problem{}
	}
	if known := f.byKey[key]; known == nil || known.Kind == Unverified {
		f.byKey[key] = &problem
	}
}

func (f *findings) has(key string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.byKey[key] != nil
}

// ofStatus judges an answer of 400 and up, which came from finalURL.
func (c *Checker) ofStatus(url, finalURL string, status int) Problem {
	problem := Problem{URL: url, Kind: Status, StatusCode: status, Detail: fetch.NewStatusError(status, nil).Error()}
	// Some sites turn robots away with a status of their own, such as 999.
	turnedAway := status == http.StatusUnauthorized || status == http.StatusForbidden || status >= 600
	if status == http.StatusTooManyRequests || turnedAway && !c.site.owns(finalURL) {
		problem.Kind = Unverified
	}
	if c.withoutAnchor(finalURL) != url {
		problem.Detail += ", after a redirect to " + weburl.Mask(finalURL)
	}
	return problem
}

// finishReport finds the pages that have each problem's URL.
func (c *Checker) finishReport() error {
	found := c.findings.byKey
	c.report.Problems, c.report.Unverified = []Problem{}, []Problem{}
	if len(found) == 0 {
		return nil
	}
	for key, problem := range found {
		problem.Sources = c.findings.sources[key]
	}
	isStart, firstSources, unknownPages := map[*Problem]bool{}, map[*Problem]string{}, map[string]bool{}
	err := c.eachPage(func(key string, p *page) error {
		if own := found[key]; own != nil {
			isStart[own] = p.IsStart
			firstSources[own] = p.Source
			// The links of the page for unknown routes are not this URL's.
			if own.Kind == Soft404 {
				unknownPages[p.FinalURL] = true
				return nil
			}
		}
		for _, url := range p.pointsTo() {
			key := c.keyOf(url)
			if problem := cmp.Or(found[key], found[anchorKey(key, url)]); problem != nil && c.wants(url) {
				problem.Sources = append(problem.Sources, c.withoutAnchor(p.FinalURL))
			}
		}
		return nil
	})
	for _, problem := range slices.SortedFunc(maps.Values(found), func(a, b *Problem) int { return cmp.Compare(a.URL, b.URL) }) {
		// A URL from a sitemap, or from a handler's own Request, is in no page's links.
		if source := firstSources[problem]; len(problem.Sources) == 0 && source != "" && !unknownPages[source] {
			problem.Sources = []string{c.withoutAnchor(source)}
		}
		if len(problem.Sources) == 0 && !isStart[problem] {
			continue
		}
		slices.Sort(problem.Sources)
		problem.Sources = append([]string{}, slices.Compact(problem.Sources)...)
		if c.isBesideFolder(problem.URL) {
			problem.Kind, problem.Detail = Unverified, "it is outside the folder's Options.BaseURL: a link to one of the folder's files must start with "+c.folderPath()
		}
		switch problem.Kind {
		case Unverified:
			c.report.Unverified = append(c.report.Unverified, *problem)
		case Unchecked:
			c.report.Unchecked = append(c.report.Unchecked, *problem)
		default:
			c.report.Problems = append(c.report.Problems, *problem)
		}
	}
	return err
}
