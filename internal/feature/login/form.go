package login

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/selectors"
)

// refusalWait is how long a form that is still there after the steps gets to go away.
const refusalWait = 5 * time.Second

// A Form is a way to sign in.
type Form struct {
	loader *pageload.Loader
	url    string
	steps  []live.Step
	until  *selectors.Selector
	// proof is until, or only its visible matches if the page with the form has it too.
	proof *selectors.Selector
}

// NewForm takes the page with the form, the steps that send it, and a selector that matches once the visitor is signed in.
func NewForm(loader *pageload.Loader, url string, steps []live.Step, until *selectors.Selector) *Form {
	return &Form{loader: loader, url: url, steps: steps, until: until, proof: until}
}

// loginPages are where a login has led.
type loginPages struct {
	// form is the page that the login's URL has redirected to, and landing the one on which until matched.
	form, landing string
}

func (f *Form) open(ctx context.Context, url string, steps []live.Step) (*pageload.Page, error) {
	request := &extract.Request{URL: url, Method: http.MethodGet}
	visit := pageload.Visit{Request: request, Spec: live.Spec{Timeout: f.loader.Spec().Timeout, Steps: steps}, InFull: true}
	// A private site may sign in through a public provider, which leads back to it.
	visit.Guard.Trusted = f.loader.Identity().Egress.IsPrivate(ctx, url)
	page, _, err := f.loader.Open(ctx, visit)
	if err != nil {
		return nil, err
	}
	if err := fetch.NewStatusError(page.Response().Status, page.Response().Header); fetch.MayPass(err) {
		page.Close()
		return nil, err
	}
	return page, nil
}

// signIn wraps ErrFailed in its error, unless the form could not be reached for a passing reason.
func (f *Form) signIn(ctx context.Context) (at loginPages, err error) {
	var page *pageload.Page
	err = pageload.DespiteLostBrowsers(func() (err error) {
		page, err = f.open(ctx, f.url, f.steps)
		return err
	})
	if _, noBrowser := errors.AsType[*process.StartError](err); noBrowser || fetch.MayPass(err) {
		return at, f.withoutSecrets(err)
	}
	if err == nil {
		defer page.Close()
		// A site may send a visitor who is signed in past its form.
		if !f.isPastForm(ctx, page) {
			at.form, err = page.URL(), f.fillIn(ctx, page)
		}
		at.landing = page.URL()
	}
	switch {
	case ctx.Err() != nil:
		return at, context.Cause(ctx)
	case err != nil:
		return at, fmt.Errorf("%w: %s", ErrFailed, f.withoutSecrets(err).Error())
	}
	return at, nil
}

func (f *Form) isPastForm(ctx context.Context, page *pageload.Page) bool {
	// If the page can't be read, the steps say so.
	if signedIn, _ := page.Has(ctx, f.proof); !signedIn {
		return false
	}
	first := f.steps[0].Selector
	if first == nil {
		return false
	}
	hasForm, err := page.Has(ctx, first)
	return err == nil && !hasForm
}

func (f *Form) fillIn(ctx context.Context, page *pageload.Page) error {
	if status := page.Response().Status; status == http.StatusNotFound || !page.IsHTML() {
		return fmt.Errorf("there is no page at its url (HTTP %d)", status)
	}
	// An app may keep the element in the page, and hide it from a visitor who is signed out.
	if there, _ := page.Has(ctx, f.until); there {
		visible, err := selectors.Parse(f.until.String() + " >> visible=true")
		if err != nil {
			return err
		}
		if shown, _ := page.Has(ctx, visible); !shown {
			f.proof = visible
		}
	}
	if err := page.Perform(ctx); err != nil {
		return err
	}
	wait := page.Spec().Timeout
	if page.HasSignInForm(ctx) {
		wait = min(wait, refusalWait)
	}
	err := page.Do(ctx, live.Step{Name: "until " + f.until.String(), Action: live.WaitFor, Selector: f.proof, Timeout: wait})
	if err != nil && page.HasSignInForm(ctx) {
		return fmt.Errorf("%w, and the page still asks for a password: check the user name and password", err)
	} else if err != nil {
		return fmt.Errorf("%w, at %s (HTTP %d)", err, weburl.Mask(page.URL()), page.Response().Status)
	}
	return nil
}

// holds reports whether the page on which a login ended still shows the visitor as signed in.
func (f *Form) holds(ctx context.Context, landing string) (holds bool, err error) {
	err = pageload.DespiteLostBrowsers(func() error {
		page, err := f.open(ctx, landing, f.steps)
		if err != nil {
			return err
		}
		defer page.Close()
		if holds, err = page.Has(ctx, f.proof); err == nil && !holds {
			return page.Fault()
		}
		return err
	})
	if !fetch.MayPass(err) {
		return holds, nil
	}
	return false, f.withoutSecrets(err)
}

// A secretlessError has another error's kind, and a message that is safe to show.
type secretlessError struct {
	message string
	cause   error
}

func (e secretlessError) Error() string { return e.message }
func (e secretlessError) Unwrap() error { return e.cause }

// urlQuery matches the query of a URL, which holds the password if the form is sent by GET.
var urlQuery = regexp.MustCompile(`(https?://[^\s?]*)\?\S*`)

// shortestSecret keeps a value such as "on" from being blanked out of ordinary words.
// shortestToken does the same for the parts of a path, such as "login".
const shortestSecret, shortestToken = 5, 8

func (f *Form) withoutSecrets(err error) error {
	message := weburl.Mask(urlQuery.ReplaceAllString(err.Error(), "$1"))
	// The login's own address may be a link with a token in it.
	for part := range strings.SplitSeq(weburl.Split(f.url).Path+weburl.Split(f.url).Fragment, "/") {
		if len(part) >= shortestToken {
			message = strings.ReplaceAll(message, part, "***")
		}
	}
	for _, step := range f.steps {
		if step.Action == live.Fill && len(step.Text) >= shortestSecret {
			for _, spelling := range slices.Compact([]string{step.Text, url.PathEscape(step.Text), url.QueryEscape(step.Text)}) {
				message = strings.ReplaceAll(message, spelling, "***")
			}
		}
	}
	return secretlessError{message, err}
}
