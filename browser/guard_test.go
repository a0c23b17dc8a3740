package browser_test

import (
	"errors"
	"net/netip"
	"testing"

	"github.com/yoink-browser/yoink/internal/backstage"
	"github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/internal/visit"
)

func TestTheAddressThatAPageCameFromIsJudged(t *testing.T) {
	site := testsite.New(t, testsite.Pages{"/": testsite.Links("/secret")})
	refusal := errors.New("a loopback address")
	guard := visit.Guard{Dial: func(address netip.Addr) error {
		if address.IsLoopback() {
			return refusal
		}
		return nil
	}}
	page, err := backstage.Open(shared)(t.Context(), &visit.Plan{URL: site.URL + "/", MaxSize: visit.DefaultMaxPageSize, Guard: guard})
	if err == nil {
		defer page.Close()
	}
	if !errors.Is(err, refusal) {
		t.Errorf("err = %v, want the guard's refusal", err)
	}
}
