package fetch

import (
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// longestReferrer is the length past which a browser sends the origin alone.
const longestReferrer = 4096

// NoReferrer is the policy of a link with rel=noreferrer.
const NoReferrer = "no-referrer"

var referrerPolicies = []string{
	NoReferrer, "no-referrer-when-downgrade", "same-origin", "origin", "strict-origin",
	"origin-when-cross-origin", "strict-origin-when-cross-origin", "unsafe-url",
}

// ReferrerPolicy returns the last valid policy in the values of headers and meta elements, or "".
func ReferrerPolicy(values []string) (policy string) {
	for token := range strings.SplitSeq(strings.ToLower(strings.Join(values, ",")), ",") {
		switch token = strings.TrimSpace(token); {
		case token == "never":
			policy = NoReferrer
		case slices.Contains(referrerPolicies, token):
			policy = token
		}
	}
	return policy
}

// LinkPolicy returns the referrer policy of a link with this rel and these selectors.Match cues, on a page with that policy.
func LinkPolicy(rel, cues, pagePolicy string) string {
	if slices.Contains(strings.Fields(strings.ToLower(rel)), "noreferrer") {
		return NoReferrer
	}
	for cue := range strings.Lines(cues) {
		if own, found := strings.CutPrefix(cue, "referrerpolicy="); found {
			return ReferrerPolicy([]string{pagePolicy, own})
		}
	}
	return pagePolicy
}

// A Referrer is the page that had a link, and that page's referrer policy. The zero value sends none.
type Referrer struct{ URL, Policy string }

// For returns the Referer header of a request, or "". It is a browser's, except that no policy gives another origin more than the page's origin.
func (r Referrer) For(url string) string {
	if !weburl.IsHTTP(r.URL) {
		return ""
	}
	parts, origin := weburl.Split(r.URL), weburl.Origin(r.URL)
	whole, isSameOrigin := origin+parts.Path+parts.Query, origin == weburl.Origin(url)
	isDowngrade := parts.Scheme == "https" && !strings.HasPrefix(url, "https:")
	switch {
	case r.Policy == NoReferrer, r.Policy == "same-origin" && !isSameOrigin, isDowngrade:
		return ""
	case r.Policy == "origin", r.Policy == "strict-origin", !isSameOrigin, len(whole) > longestReferrer:
		return origin + "/"
	}
	return whole
}
