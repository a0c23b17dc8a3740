// Package login notices pages that ask for a login, and with a form keeps a crawl signed in.
package login

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/yoink-browser/yoink/internal/engine/pipeline"
	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// ErrFailed is wrapped by the error of a login that did not sign in. It ends the run.
var ErrFailed = visit.Fatal(errors.New("the login failed"))

// Watch is the feature of a crawl that has a login of any kind.
func Watch() visit.Feature { return visit.Feature{Loaded: noteSignIn} }

// noteSignIn doubts a page that asks for a login.
func noteSignIn(ctx context.Context, v *visit.Visit) error {
	page, asked := v.Page, v.Request.URL
	v.Doubt = nil
	if page.HasSignInForm(ctx) {
		at, _, _ := strings.Cut(page.URL(), "?")
		err := fmt.Errorf("%s leads to the sign-in form at %s", weburl.Mask(asked), weburl.Mask(at))
		v.Doubt = &pipeline.Fault{Err: err, Suspect: pipeline.LoginLost, Redirected: placeOf(asked) != placeOf(page.URL())}
	} else if page.Response().Status == http.StatusUnauthorized {
		v.Doubt = &pipeline.Fault{Err: fmt.Errorf("%s answers HTTP 401", weburl.Mask(asked)), Suspect: pipeline.LoginLost}
	}
	return nil
}

func placeOf(url string) string {
	parts := weburl.Split(url)
	return parts.Host + strings.TrimSuffix(parts.Path, "/") + parts.Fragment
}

// Keep is the feature that signs in with a form before the first page, and again each time that the session is lost.
func Keep(form *Form, retries int, log *slog.Logger) visit.Feature {
	k := &keeper{form: form, retries: retries, log: log}
	return visit.Feature{Start: k.begin, Around: k.around, Loaded: k.notePageSign}
}

func (k *keeper) around(next visit.Func) visit.Func {
	return func(ctx context.Context, v *visit.Visit) error {
		try := func() (sign, error) {
			*visit.State[pageSign](v) = pageSign{}
			err := next(ctx, v)
			return k.signOf(v, err), err
		}
		switch v.Purpose {
		case visit.Offline:
			return next(ctx, v)
		case visit.FromQueue:
			return k.keep(ctx, func() (sign, error) { return k.tryInFullIfInDoubt(v, try) })
		case visit.Alone, visit.Asking:
			if err := k.begin(ctx); err != nil {
				return err
			}
		}
		return k.keep(ctx, try)
	}
}

// tryInFullIfInDoubt believes a sign only from a fresh, full load.
func (k *keeper) tryInFullIfInDoubt(v *visit.Visit, try func() (sign, error)) (sign, error) {
	mayBeStale := v.Load.Document != nil
	first, err := try()
	if first == noSign {
		return noSign, err
	}
	seen, wasPlain := first, v.Record.Rendered == string(shortcut.HTTP)
	v.Load.Document, v.Load.InFull = nil, true
	// A document that has waited, or an app that was loaded earlier, may be from before the last login.
	if mayBeStale || v.Verdict.Redo != nil || v.Verdict.Hold != nil {
		seen, err = try()
		v.Load.Document = nil
	}
	// The site's scripts draw what the plain HTML lacked.
	if seen == noSign && wasPlain && !mayBeStale {
		k.falseAlarms[first].Add(1)
	}
	return seen, err
}
