package crawl

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A sign is what makes a page suggest that the session is lost.
type sign int

const (
	noSign sign = iota
	// turnedAway is a password field, a 401 or 403, or a redirect to the login.
	turnedAway
	// lacksMarker is the lack of Login.Until, which other pages have had.
	lacksMarker
	// dataRefused is a 401 for one of the page's own requests.
	dataRefused
	signCount
)

const (
	// mostFalseAlarms ends the use of a sign that many good pages of a site have too.
	mostFalseAlarms = 3
	// leastMarked is how many pages must have had Login.Until, before its lack is a sign.
	leastMarked = 2
)

// signHistory is how far each sign can be trusted on this site.
type signHistory struct {
	falseAlarms [signCount]atomic.Int32
	marked      atomic.Int64
}

func (h *signHistory) trusts(s sign) bool { return h.falseAlarms[s].Load() < mostFalseAlarms }

// signOn returns the sign that a page shows though it has loaded well.
func (k *loginKeeper) signOn(ctx context.Context, page *pageload.Page) sign {
	if k == nil {
		return noSign
	}
	if k.trusts(dataRefused) && page.WasRefusedData() {
		return dataRefused
	}
	if !k.trusts(lacksMarker) {
		return noSign
	}
	// A page that can't be read fails by itself.
	if marked, err := page.Has(ctx, k.form.until); marked {
		k.marked.Add(1)
	} else if err == nil && k.marked.Load() >= leastMarked {
		return lacksMarker
	}
	return noSign
}

// signOf returns the strongest sign in how a page has fared. It is called inside keep.
func (k *loginKeeper) signOf(out *findings, err error) sign {
	if k == nil {
		return noSign
	}
	record := out.record
	isForm := func(url string) bool {
		return routeOf(url) == routeOf(k.form.url) || routeOf(url) == routeOf(k.at.form)
	}
	if isForm(record.URL) && routeOf(record.URL) != routeOf(k.at.landing) {
		return noSign
	}
	if refused, is := errors.AsType[*RedirectError](err); is {
		if host := weburl.Split(refused.URL).Host; isForm(refused.URL) || host != weburl.Split(record.URL).Host && host == weburl.Split(k.at.form).Host {
			return turnedAway
		}
	}
	status, sentToForm := record.StatusCode, isForm(record.FinalURL) && !isForm(record.URL)
	if out.signIn != nil || status == http.StatusUnauthorized || status == http.StatusForbidden || sentToForm {
		return turnedAway
	}
	return out.sign
}

// routeOf leaves out the query, in which a sign-in page notes where to go back to.
func routeOf(url string) string {
	parts := weburl.Split(url)
	fragment, _, _ := strings.Cut(parts.Fragment, "?")
	return parts.Host + strings.TrimSuffix(parts.Path, "/") + fragment
}
