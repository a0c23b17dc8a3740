package visit

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/pipeline"
	"github.com/yoink-browser/yoink/internal/engine/scope"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// faultOf says why a page failed or may lack something, and what else that may be a sign of. It is nil for a good page.
func (v *Visit) faultOf(err error) *pipeline.Fault {
	fault := &pipeline.Fault{Err: cmp.Or(err, v.Missing), Retriable: isRetriable(err) || err == nil && v.Missing != nil}
	// A handler may have failed for want of what the request would have drawn.
	if _, inReading := errors.AsType[*readingError](err); inReading {
		fault.Err, fault.Retriable = v.Missing, fault.Retriable || v.Missing != nil
	}
	// The page that had the link has worked, also if that was in an earlier run or on another worker.
	if source := v.Request.Source; source != "" && weburl.Origin(source) == weburl.Origin(v.Request.URL) {
		fault.Witness = pageload.Witness{URL: source, TextLength: v.SourceText}
	}
	request, ofRequest := errors.AsType[*fetch.RequestError](fault.Err)
	if ofRequest {
		fault.Unproven = v.Loader.Unproven(v.failedRequests)
	}
	outage, isRead := errors.AsType[*outageError](fault.Err)
	switch {
	case isRead:
		fault.Suspect, fault.Witness = pipeline.AppDown, cmp.Or(pageload.Witness{URL: outage.witness}, fault.Witness)
	case v.Doubt != nil && !fetch.MayPass(fault.Err):
		doubt := *v.Doubt
		doubt.Retriable = doubt.Retriable || fault.Retriable
		return &doubt
	case !fetch.MayBeOutage(fault.Err):
	case errors.Is(fault.Err, scope.ErrNoRules):
		fault.Suspect = pipeline.RobotsDown
	case ofRequest:
		fault.Suspect, fault.Witness = pipeline.AppDown, cmp.Or(v.Loader.WitnessFor(request.URL), fault.Witness)
	default:
		fault.Suspect = pipeline.ServerDown
	}
	if fault.Witness.URL == "" && fault.Suspect != pipeline.RobotsDown && !v.Scope.IgnoreRobots {
		fault.Witness.URL = weburl.Origin(v.Request.URL) + "/robots.txt"
	}
	fault.Err = cmp.Or(fault.Err, err)
	if fault.Err == nil {
		return nil
	}
	return fault
}

// Probe asks for a page that has worked. The outcome has a fault if it does not now.
func (r *Visitor) Probe(ctx context.Context, probe pipeline.Probe) pipeline.Outcome {
	v, err := r.Do(ctx, Probing, &extract.Request{URL: probe.URL, Method: http.MethodGet}, func(ctx context.Context, v *Visit) error {
		return pageload.DespiteLostBrowsers(func() error { return v.probe(ctx, probe) })
	})
	_, isFatal := errors.AsType[*fatalError](err)
	switch {
	case isFatal:
		return pipeline.Outcome{Fatal: err}
	case v.Doubt != nil && v.Doubt.Suspect == probe.Suspect:
		return pipeline.Outcome{Fault: v.Doubt}
	case fetch.MayPass(err):
		return pipeline.Outcome{Fault: &pipeline.Fault{Err: err}}
	}
	return pipeline.Outcome{}
}

// PlainLoad returns what to ask of the loader for a full load of a page that has worked, with nothing done to it.
func (r *Visitor) PlainLoad(ctx context.Context, url string) pageload.Visit {
	return pageload.Visit{
		Request: &extract.Request{URL: url, Method: http.MethodGet}, Spec: live.Spec{Timeout: r.Loader.Spec().Timeout},
		Guard: r.Scope.StartGuard(ctx, url), InFull: true,
	}
}

func (v *Visit) probe(ctx context.Context, probe pipeline.Probe) (err error) {
	v.Reset()
	switch probe.Suspect {
	case pipeline.RobotsDown:
		return v.Scope.Robots.Refetch(ctx, probe.URL)
	case pipeline.ServerDown:
		return v.Loader.Probe(ctx, v.PlainLoad(ctx, probe.URL))
	}
	if v.Page, _, err = v.Loader.Open(ctx, v.PlainLoad(ctx, probe.URL)); err != nil {
		return err
	}
	page := v.Page
	defer page.Close()
	if err := v.call(ctx, loadedHook); err != nil {
		return err
	}
	if response := page.Response(); response.Status >= http.StatusBadRequest {
		return fetch.NewStatusError(response.Status, response.Header)
	}
	content, err := page.Content(ctx)
	// A request that the page does just as well without, such as a beacon, is not worth a long wait.
	if probe.Lenient && len(content.Text) >= probe.TextLength && fetch.RetryAfter(page.Fault()) == 0 {
		v.Loader.GiveUpOn(page.Faults(), true)
	}
	if !fetch.MayBeOutage(page.Fault()) {
		return err
	}
	return page.Fault()
}
