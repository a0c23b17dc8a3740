package crawl

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// References are what a page points to and can be pointed at. URLs are absolute, and the frames of other sites are left out.
type References struct {
	// Links has those that the handler has selected so far, after its Transform and before the scope. Each fragment counts.
	Links []string `json:"links"`
	// Actions has the links that are not to be asked for, since that may change something. They are not in Links.
	Actions []string `json:"actions"`
	// ReferrerPolicy is the page's, for AskOptions. ReferrerPolicies has that of each link or file whose element asks for another.
	ReferrerPolicy   string            `json:"referrer_policy,omitempty"`
	ReferrerPolicies map[string]string `json:"referrer_policies,omitempty"`
	// OtherSchemes has the selected links that are not http or https.
	OtherSchemes []string `json:"other_schemes,omitempty"`
	// Images has every candidate of a srcset, those that wait in data-src or data-srcset, icons, posters, and the files that
	// the page's own styles name. Media has video and audio, Frames also objects, and Code the scripts and stylesheets.
	Images []string `json:"images"`
	Media  []string `json:"media,omitempty"`
	Frames []string `json:"frames,omitempty"`
	Code   []string `json:"code"`
	// Scrolls says where the page's scripts have scrolled to, if its URL has a fragment.
	Scrolls []string `json:"scrolls,omitempty"`
	// Anchors has each id, and the name of each a element, also in frames and shadow roots. A shortcut may lack some.
	Anchors []string `json:"anchors"`
	// MainText is the text outside navigation, headers, footers, asides and dialogs.
	// Outline names the elements that show something else, such as canvas.
	MainText string   `json:"main_text"`
	Outline  []string `json:"outline"`
}

// References reads them from the page as it is now.
func (p *Page) References(ctx context.Context) (References, error) {
	read, err := p.loaded.Content(ctx)
	if err != nil {
		return References{}, err
	}
	found, err := p.loaded.References(ctx)
	all := References{Images: found.Images, Code: found.Code, Anchors: found.Anchors, MainText: read.Main, Outline: found.Outline}
	all.ReferrerPolicy, all.Media, all.Scrolls = p.visit.OwnReferrerPolicy, found.Media, found.Scrolls
	all.Frames = slices.DeleteFunc(found.Frames, func(url string) bool { return p.visit.Scope.Acts(&extract.Request{URL: url, Source: p.URL()}) })
	all.OtherSchemes, all.ReferrerPolicies = p.visit.DroppedFor(extract.ReasonScheme), map[string]string{}
	maps.Copy(all.ReferrerPolicies, found.ReferrerPolicies)
	left := map[string]bool{}
	for _, url := range found.Foreign {
		left[url] = true
	}
	for _, link := range p.visit.Selected {
		// A Transform may have written a relative URL.
		url, err := weburl.Resolve(p.URL(), link.URL)
		isGet := link.Method == "" || strings.EqualFold(link.Method, http.MethodGet)
		if err != nil || !isGet || !weburl.IsHTTP(url) {
			left[url] = true
		}
		if policy := fetch.LinkPolicy(link.Rel, link.Cues, all.ReferrerPolicy); policy != all.ReferrerPolicy {
			all.ReferrerPolicies[url] = policy
		}
		resolved := *link
		resolved.URL = url
		if !left[url] && p.visit.Scope.Acts(&resolved) {
			all.Actions = append(all.Actions, url)
		} else {
			all.Links = append(all.Links, url)
		}
	}
	slices.Sort(all.Links)
	all.Links = slices.DeleteFunc(slices.Compact(all.Links), func(url string) bool { return left[url] })
	return all, err
}
