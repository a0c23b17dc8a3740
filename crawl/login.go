package crawl

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/feature/login"
	"github.com/yoink-browser/yoink/selectors"
)

// A Login signs in before the first page, and again each time that the session is lost. None of it is stored or logged.
type Login struct {
	// URL is the page with the form.
	URL   string
	Steps []Step
	// Until is a selector that matches once the visitor is signed in, and not before.
	Until string
}

// ErrLoginFailed is wrapped by the error of a run whose Options.Login did not sign in. Its steps are not tried again.
var ErrLoginFailed = login.ErrFailed

func (l *Login) compile(loader *pageload.Loader) (*login.Form, error) {
	request, err := extract.NewRequest(l.URL)
	switch {
	case err != nil:
		return nil, errors.New("url must be the http or https address of the sign-in page")
	case len(l.Steps) == 0:
		return nil, errors.New("it needs steps, which fill the form and send it")
	case l.Until == "":
		return nil, errors.New("it needs until, a selector that matches only when signed in")
	}
	until, err := selectors.Parse(l.Until)
	if err != nil {
		return nil, fmt.Errorf("until: %w", err)
	}
	steps, err := compileSteps(l.Steps)
	if err != nil {
		return nil, err
	}
	return login.NewForm(loader, request.URL, steps, until), loader.Accepts(live.Spec{Steps: steps})
}

// everydayHeader matches the headers that say nothing of who is asking. Any other may be a login, as X-Forwarded-User is.
var everydayHeader = regexp.MustCompile(`(?i)^(accept.*|content-.*|sec-.*|user-agent|referer|origin|from|dnt|cache-control|pragma)$`)

func hasLoginHeader(headers http.Header) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(headers)), func(name string) bool { return !everydayHeader.MatchString(name) })
}

func hasLogin(o Options) bool {
	if hasPasswordInURL(o) || slices.ContainsFunc(o.StartRequests, func(r *extract.Request) bool { return hasLoginHeader(r.Headers) }) {
		return true
	}
	id := o.Load.Browser.Identity
	return o.Login != nil || id.CookieFile != "" || id.StorageState != "" || hasLoginHeader(id.Headers)
}
