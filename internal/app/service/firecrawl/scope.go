package firecrawl

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A scope is the filter of a CrawlRequest. It is measured from the start, and from where the start's redirects landed.
type scope struct {
	request          CrawlRequest
	start            string
	landed           atomic.Pointer[string]
	include, exclude []*regexp.Regexp
}

func newScope(r CrawlRequest, start, landed string) (*scope, error) {
	include, includeErr := compileAll("includePaths", r.IncludePaths)
	exclude, excludeErr := compileAll("excludePaths", r.ExcludePaths)
	s := &scope{request: r, start: start, include: include, exclude: exclude}
	s.landed.Store(new(cmp.Or(landed, start)))
	return s, cmp.Or(includeErr, excludeErr)
}

func compileAll(option string, sources []string) (patterns []*regexp.Regexp, err error) {
	for _, source := range sources {
		pattern, err := regexp.Compile(source)
		if err != nil {
			return nil, problem.BadRequest("%s: %.300v", option, err)
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

func (s *scope) isOnSite(url string) bool {
	strategy := filters.SameHostname
	if s.request.AllowSubdomains {
		strategy = filters.SameDomain
	}
	url = withoutWWW(url)
	return strategy.Allows(withoutWWW(s.start), url) || strategy.Allows(withoutWWW(*s.landed.Load()), url)
}

func withoutWWW(url string) string {
	parts := weburl.Split(url)
	return parts.Scheme + "://" + strings.TrimPrefix(parts.Host, "www.") + parts.Path + parts.Query + parts.Fragment
}

// neverCrawled has the endings that Firecrawl passes over, so that its callers' limits count pages.
var neverCrawled = regexp.MustCompile(`(?i)\.(png|jpe?g|gif|webp|svg|ico|tiff|css|js|inc|woff2?|ttf|zip|exe|dmg|mp[34]|wav|avi|flv|pptx|xlsx)$`)

// isTooDeep goes by the segments of a URL's path.
func (r CrawlRequest) isTooDeep(url string) bool {
	segments := strings.FieldsFunc(indexFile.ReplaceAllString(weburl.Split(url).Path, ""), func(r rune) bool { return r == '/' })
	return r.MaxDepth != nil && len(segments) > *r.MaxDepth
}

func (s *scope) ShouldCrawl(url string) bool {
	subject := url
	if !s.request.RegexOnFullURL {
		subject = weburl.Split(url).Path
	}
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(subject) }
	switch {
	case slices.ContainsFunc(s.exclude, matches), neverCrawled.MatchString(weburl.Split(url).Path), s.request.isTooDeep(url):
		return false
	case !s.isOnSite(url):
		return s.request.AllowExternalLinks
	case len(s.include) > 0 && !slices.ContainsFunc(s.include, matches):
		return false
	}
	return s.request.CrawlEntireDomain || isBelow(s.start, url) || isBelow(*s.landed.Load(), url)
}

var pageFile = regexp.MustCompile(`(?i)\.(x?html?|php|aspx?|jsp)$`)

// isBelow compares whole path segments. A start such as /docs/index.html stands for its folder.
func isBelow(start, url string) bool {
	folder := weburl.Split(start).Path
	if pageFile.MatchString(folder) {
		folder = path.Dir(folder)
	}
	return strings.HasPrefix(weburl.Split(url).Path+"/", strings.TrimSuffix(folder, "/")+"/")
}
