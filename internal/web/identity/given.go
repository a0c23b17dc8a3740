package identity

import (
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/session"
)

// AddGiven stores the cookies of a user's file. That may be a whole browser's, with sessions of sites that the run never visits.
func (j *Jar) AddGiven(cookies []session.Cookie) {
	j.Add(cookies)
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, c := range cookies {
		c.Domain = canonicalDomain(c.Domain)
		j.unused[c.Domain] = append(j.unused[c.Domain], IDOf(c))
	}
}

// Use notes a request to a host. The given cookies that it could get count as changed, so that a checkpoint takes them.
func (j *Jar) Use(hostname string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.unused) == 0 {
		return
	}
	j.use(hostname)
	for rest, more := hostname, true; more; _, rest, more = strings.Cut(rest, ".") {
		j.use("." + rest)
	}
}

func (j *Jar) use(domain string) {
	for _, id := range j.unused[domain] {
		if cookie, found := j.cookies[id]; found {
			for watch := range j.watches {
				watch.changed[id] = cookie
			}
		}
	}
	delete(j.unused, domain)
}

// IsUnused reports whether a cookie is from the user's files, and its host has had no request.
func (j *Jar) IsUnused(c session.Cookie) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Contains(j.unused[c.Domain], IDOf(c))
}
