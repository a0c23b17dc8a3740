package crawl

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/logout"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// References are what a page points to and can be pointed at. URLs are absolute, and the frames of other sites are left out.
type References struct {
	// Links has those that the handler has selected so far, after its Transform and before the scope. Each fragment counts.
	Links []string `json:"links"`
	// Images has every candidate of a srcset, and those that wait in data-src or data-srcset. Code has the scripts and stylesheets.
	Images []string `json:"images"`
	Code   []string `json:"code"`
	// Anchors has each id, and the name of each a element, also in frames and shadow roots. A shortcut may lack some.
	Anchors []string `json:"anchors"`
	// MainText is the text that Record.ContentHash covers, and Outline names the elements that show something else, such as canvas.
	MainText string   `json:"main_text"`
	Outline  []string `json:"outline"`
}

// References reads them from the page as it is now. A crawl that has a login leaves out the links that would end it.
func (p *Page) References(ctx context.Context) (References, error) {
	read, err := p.loaded.Content(ctx)
	if err != nil {
		return References{}, err
	}
	found, err := p.loaded.References(ctx)
	all := References{Images: found.Images, Code: found.Code, Anchors: found.Anchors, MainText: read.Main, Outline: found.Outline}
	left := map[string]bool{}
	for _, url := range found.Foreign {
		left[url] = true
	}
	for _, link := range p.selected {
		// A Transform may have written a relative URL.
		url, err := weburl.Resolve(p.URL(), link.URL)
		isGet := link.Method == "" || strings.EqualFold(link.Method, http.MethodGet)
		if err != nil || !isGet || !weburl.IsHTTP(url) || p.step.scope.LoggedIn && (logout.Is(url) || logout.IsText(link.Text)) {
			left[url] = true
		}
		all.Links = append(all.Links, url)
	}
	slices.Sort(all.Links)
	all.Links = slices.DeleteFunc(slices.Compact(all.Links), func(url string) bool { return left[url] })
	return all, err
}
