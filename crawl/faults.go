package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/pipeline"
	"github.com/yoink-browser/yoink/internal/engine/scope"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// faultOf says why a page failed or may lack something, and what else that may be a sign of. It is nil for a good page.
func (s *step) faultOf(e queued, out *findings, err error) *pipeline.Fault {
	fault := &pipeline.Fault{Err: cmp.Or(err, out.lack), Retriable: isRetriable(err) || err == nil && out.lack != nil}
	// A handler may have failed for want of what the request would have drawn.
	if _, isHandler := errors.AsType[*handlerError](err); isHandler {
		fault.Err, fault.Retriable = out.lack, fault.Retriable || out.lack != nil
	}
	// The page that had the link has worked, also if that was in an earlier run or on another worker.
	if source := e.Request.Source; source != "" && weburl.Origin(source) == weburl.Origin(e.Request.URL) {
		fault.Witness = pageload.Witness{URL: source, TextLength: e.SourceText}
	}
	request, ofRequest := errors.AsType[*fetch.RequestError](fault.Err)
	switch {
	case !fetch.MayBeOutage(fault.Err):
		if out.signIn != nil && !fetch.MayPass(fault.Err) {
			return &pipeline.Fault{Err: out.signIn, Retriable: fault.Retriable, Suspect: pipeline.LoginLost, Redirected: out.redirected}
		}
	case errors.Is(fault.Err, scope.ErrNoRules):
		fault.Suspect = pipeline.RobotsDown
	case ofRequest:
		fault.Suspect, fault.Witness = pipeline.AppDown, cmp.Or(s.loader.WitnessFor(request.URL), fault.Witness)
	default:
		fault.Suspect = pipeline.ServerDown
	}
	if fault.Witness.URL == "" && fault.Suspect != pipeline.RobotsDown && !s.options.IgnoreRobots {
		fault.Witness.URL = weburl.Origin(e.Request.URL) + "/robots.txt"
	}
	if fault.Err = cmp.Or(fault.Err, err); fault.Err == nil {
		return nil
	}
	return fault
}

// signInOf returns an error if the page asks for a login, and whether the visitor was sent there from another address.
func signInOf(ctx context.Context, page *pageload.Page, asked string) (signIn error, redirected bool) { //nolint:staticcheck // the error is the finding
	at, _, _ := strings.Cut(page.URL(), "?")
	if page.HasSignInForm(ctx) {
		route := func(url string) string {
			parts := weburl.Split(url)
			return parts.Host + strings.TrimSuffix(parts.Path, "/") + parts.Fragment
		}
		return fmt.Errorf("%s leads to the sign-in form at %s", weburl.Mask(asked), weburl.Mask(at)), route(asked) != route(page.URL())
	}
	if page.Response().Status == http.StatusUnauthorized {
		return fmt.Errorf("%s answers HTTP 401", weburl.Mask(asked)), false
	}
	return nil, false
}

// probe asks for a page that has worked. The outcome has a fault if it does not now.
func (s *step) probe(ctx context.Context, probe pipeline.Probe) pipeline.Outcome {
	request := &extract.Request{URL: probe.URL, Method: http.MethodGet}
	visit := pageload.Visit{Request: request, Spec: live.Spec{Timeout: s.loader.Spec().Timeout}, Guard: s.scope.Guard(ctx, probe.URL, filters.All, nil), InFull: true}
	var signIn error
	try := func() (err error) {
		switch signIn = nil; probe.Suspect {
		case pipeline.RobotsDown:
			return s.scope.Robots.Refetch(ctx, probe.URL)
		case pipeline.ServerDown:
			return s.loader.Probe(ctx, visit)
		}
		page, _, err := s.loader.Open(ctx, visit)
		if err != nil {
			return err
		}
		defer page.Close()
		if signIn, _ = signInOf(ctx, page, probe.URL); page.Response().Status >= http.StatusBadRequest {
			return fetch.NewStatusError(page.Response().Status, page.Response().Header)
		}
		content, err := page.Content(ctx)
		// A request that the page does just as well without, such as a beacon, is not worth a long wait.
		if probe.Lenient && len(content.Text) >= probe.TextLength && fetch.RetryAfter(page.Fault()) == 0 {
			s.loader.GiveUpOn(page.Faults(), true)
		}
		if !fetch.MayBeOutage(page.Fault()) {
			return err
		}
		return page.Fault()
	}
	err := s.login.keep(ctx, func() (sign, error) {
		err := pageload.DespiteLostBrowsers(try)
		if signIn != nil {
			return turnedAway, err
		}
		return noSign, err
	})
	switch {
	case errors.Is(err, ErrLoginFailed):
		return pipeline.Outcome{Fatal: err}
	case probe.Suspect == pipeline.LoginLost && signIn != nil:
		return pipeline.Outcome{Fault: &pipeline.Fault{Err: signIn, Suspect: pipeline.LoginLost}}
	case fetch.MayPass(err):
		return pipeline.Outcome{Fault: &pipeline.Fault{Err: err}}
	}
	return pipeline.Outcome{}
}
