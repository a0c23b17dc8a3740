package robots

import "github.com/yoink-browser/yoink/internal/web/weburl"

// A Site is what its start page says of how to read noindex on the others. The zero value is for a start page without it.
type Site struct {
	// Unindexed is set if the start page has noindex, and NamesCanonical if it also has a canonical address.
	Unindexed, NamesCanonical bool
}

// Disowns reports whether the noindex of the page at url sets it apart from the site's content. Where the start page has
// noindex too, that takes another sign: a query, and the lack of the canonical address that the site gives its pages.
func (s Site) Disowns(url, canonical string) bool {
	return !s.Unindexed || s.NamesCanonical && canonical == "" && weburl.Split(url).Query != ""
}
