package robots

import (
	"cmp"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// Rules are what one robots.txt asks of one agent. The zero value allows everything. They are safe for concurrent use.
type Rules struct {
	rules    []rule // by precedence
	delay    time.Duration
	sitemaps []string
}

// Allows reports whether the agent may fetch url, which is resolved, or is a path with any query.
func (r *Rules) Allows(url string) bool {
	if len(r.rules) == 0 {
		return true
	}
	p := weburl.Split(url)
	target := canonical(cmp.Or(p.Path, "/") + p.Query)
	if target == "/robots.txt" {
		return true
	}
	plainTarget := plainQuery(target)
	for _, rule := range r.rules {
		if rule.namesQuery && rule.matches(plainTarget) || !rule.namesQuery && rule.matches(target) {
			return rule.allow
		}
	}
	return true
}

// Delay returns the Crawl-delay, or 0. It is at most a day.
func (r *Rules) Delay() time.Duration { return r.delay }

// Sitemaps returns the Sitemap lines as written, each once. They hold for every agent.
func (r *Rules) Sitemaps() []string { return slices.Clone(r.sitemaps) }
