package chrome_test

import (
	"errors"
	"testing"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/internal/engine/chrome"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

func start(t *testing.T) *chrome.Browser {
	t.Helper()
	b, err := browser.New(t.Context(), browser.Options{Lazy: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = b.Close() })
	return (*chrome.Browser)(b)
}

func TestTheAddressThatAPageCameFromIsJudgedInChromium(t *testing.T) {
	t.Parallel()
	b, site := start(t), New(t, Pages{"/": Links("/secret")})
	request := fetch.Request{URL: site.URL + "/", MaxSize: fetch.DefaultMaxSize, Guard: fetch.Guard{PublicOnly: true}}
	if _, err := b.Open(t.Context(), live.Plan{Destination: tab.Destination{Request: request}, Spec: b.Config().Spec}); !errors.Is(err, fetch.ErrPrivateAddress) {
		t.Errorf("err = %v, want the guard's refusal", err)
	}
}
