package login

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/scope"
	"github.com/yoink-browser/yoink/internal/engine/visit"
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

// pageSign is the state of a visit.
type pageSign struct {
	sign
	isRead bool
}

// notePageSign looks at a good page before its steps.
func (k *keeper) notePageSign(ctx context.Context, v *visit.Visit) error {
	state := visit.State[pageSign](v)
	if !state.isRead && v.Purpose != visit.Probing && v.Page.IsHTML() && v.Page.Response().Status < http.StatusBadRequest {
		*state = pageSign{k.signOn(ctx, v.Page), true}
	}
	return nil
}

// signOn returns the sign that a page shows though it has loaded well.
func (k *keeper) signOn(ctx context.Context, page *pageload.Page) sign {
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
func (k *keeper) signOf(v *visit.Visit, err error) sign {
	r := v.Record
	isForm := func(url string) bool {
		return weburl.Route(url) == weburl.Route(k.form.url) || weburl.Route(url) == weburl.Route(k.at.form)
	}
	switch {
	case v.Purpose == visit.Probing && v.Doubt != nil:
		return turnedAway
	// Another site's 403 says nothing of this one's session.
	case v.Purpose == visit.Asking && weburl.Site(r.URL) != weburl.Site(k.at.landing), v.Purpose == visit.Probing, v.HasSent:
		return noSign
	case isForm(r.URL) && weburl.Route(r.URL) != weburl.Route(k.at.landing):
		return noSign
	}
	if refused, is := errors.AsType[*scope.RedirectError](err); is {
		host := weburl.Split(refused.URL).Host
		if isForm(refused.URL) || host != weburl.Split(r.URL).Host && host == weburl.Split(k.at.form).Host {
			return turnedAway
		}
	}
	status, sentToForm := r.StatusCode, isForm(r.FinalURL) && !isForm(r.URL)
	if v.Doubt != nil || status == http.StatusUnauthorized || status == http.StatusForbidden || sentToForm {
		return turnedAway
	}
	return visit.State[pageSign](v).sign
}
