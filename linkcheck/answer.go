package linkcheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/schedule"
	"github.com/yoink-browser/yoink/internal/engine/scope"
	"github.com/yoink-browser/yoink/internal/web/egress"
	"github.com/yoink-browser/yoink/internal/web/proxy"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// The longest Retry-After that is waited out: on the site that is checked, and on another.
const longestOwnPause, longestExternalPause = time.Minute, 10 * time.Second

// A verdict has no Kind for a URL that works.
type verdict struct {
	Problem
	// refused is set if the host seems down, has asked for fewer requests, or has let the time run out.
	refused, timedOut bool
	// outage is set if the site itself was down, or the login was lost.
	outage error
}

// A reply is the result of one request. A status of 400 and up is also an error.
type reply struct {
	*crawl.Answer
	err error
}

func (c *Checker) redirectFilter() filters.Filter { return filters.Func(c.wants) }

func (c *Checker) request(ctx context.Context, method string, q question) reply {
	request := &extract.Request{URL: q.url, Method: method, Headers: http.Header{}, Source: q.source}
	if q.isResource {
		request.Headers.Set("Accept", "*/*")
	}
	// A start is asked for whatever the filter says.
	filter := filters.Func(func(url string) bool { return url == q.url || c.wants(url) })
	opts := crawl.AskOptions{Filter: filter, IgnoreRobots: !c.site.owns(q.url), ReferrerPolicy: q.referrerPolicy, MaxBody: q.maxBody}
	answer, err := c.crawler.Ask(ctx, request, opts)
	if err == nil && answer.StatusCode >= http.StatusBadRequest {
		err = fetch.NewStatusError(answer.StatusCode, answer.Header)
	}
	return reply{answer, err}
}

// ask tries HEAD, and then GET, since many servers answer HEAD wrongly. It tries again after a fault that may pass.
func (c *Checker) ask(ctx context.Context, q question) reply {
	longestPause, retries := longestExternalPause, crawl.DefaultRetries
	if c.site.owns(q.url) {
		longestPause = longestOwnPause
	}
	if given := c.options.Crawl.Retries; given != nil {
		retries = *given
	}
	if q.failure != "" {
		return c.request(ctx, http.MethodGet, q)
	}
	r := c.request(ctx, http.MethodHead, q)
	if _, refused := errors.AsType[*crawl.RedirectError](r.err); refused || r.err == nil && (!q.isResource || !isHTML(r.Header)) {
		return r
	}
	for tries := 0; tries <= retries; tries++ {
		pause := fetch.RetryAfter(r.err)
		if fetch.IsThrottle(r.err) {
			pause = max(pause, schedule.Backoff(tries))
		} else if tries > 0 {
			pause = max(pause, schedule.Backoff(tries-1))
		}
		if pause > longestPause || process.Pause(ctx, pause) != nil {
			break
		}
		if r = c.request(ctx, http.MethodGet, q); !fetch.MayPass(r.err) {
			break
		}
	}
	return r
}

func (c *Checker) answer(ctx context.Context, q question) (v verdict) {
	r := c.ask(ctx, q)
	c.readSheet(ctx, q, r)
	v.Problem, v.timedOut = c.judge(q, r), errors.Is(r.err, crawl.ErrTimeout)
	v.refused = v.timedOut || fetch.IsThrottle(r.err) || !c.site.owns(q.url) && fetch.MayBeOutage(r.err)
	if errors.Is(r.err, crawl.ErrLoginFailed) {
		v.Kind, v.Detail, v.refused, v.outage = Unverified, "the login was lost", true, r.err
	} else if q.failure == "" && c.site.owns(q.url) && fetch.MayBeOutage(r.err) && !fetch.IsThrottle(r.err) {
		if v.outage = c.outageAt(ctx, q.url); v.outage != nil {
			v.Kind, v.Detail, v.refused = Unverified, "the site was down: "+v.Detail, true
		}
	}
	return v
}

// outageAt returns an error if a start on the same origin fails too.
func (c *Checker) outageAt(ctx context.Context, url string) error {
	for _, start := range c.crawler.StartURLs() {
		if weburl.Origin(start) != weburl.Origin(url) || c.findings.has(c.keyOf(start)) {
			continue
		}
		if err := c.request(ctx, http.MethodGet, question{url: start}).err; fetch.MayBeOutage(err) {
			return fmt.Errorf("%w for %s, which went down during the check: %w", crawl.ErrGaveUp, weburl.Split(url).Host, err)
		}
		break
	}
	return nil
}

func (c *Checker) judge(q question, r reply) Problem {
	problem := Problem{URL: q.subject()}
	if r.Answer != nil {
		problem.StatusCode = r.StatusCode
	}
	refusal, isRefused := errors.AsType[*crawl.RedirectError](r.err)
	switch {
	case isRefused && refusal.Reason == crawl.ReasonAction:
		problem.Kind, problem.Detail = Unchecked, actionDetail
	case isRefused && refusal.Reason == crawl.ReasonRobots:
		problem.Kind, problem.Detail = Unverified, crawl.ErrRobots.Error()
	case isRefused && refusal.Reason == crawl.ReasonPrivate, errors.Is(r.err, egress.ErrPrivate):
		problem.Kind, problem.Detail = Unverified, "it leads to a private address: Options.AllowPrivate goes there"
	case errors.Is(r.err, proxy.ErrForbidden), errors.Is(r.err, egress.ErrNotArchived):
		problem.Kind, problem.Detail = Unverified, r.err.Error()
	case isRefused, errors.Is(r.err, fetch.ErrOtherScheme):
	case errors.Is(r.err, scope.ErrNoRules) && r.Answer == nil && !isNetworkFault(r.err):
		problem.Kind, problem.Detail = Unverified, r.err.Error()
	case r.Answer != nil && r.err != nil:
		if problem = c.ofStatus(q.subject(), r.URL, r.StatusCode); fetch.IsThrottle(r.err) {
			problem.Kind = Unverified
		}
	case r.err != nil && c.isReadersServer(q.url):
		problem.Kind, problem.Detail = Unverified, "it is for a server on the reader's own machine"
	case r.err != nil:
		fault := strings.TrimPrefix(cmp.Or(q.failure, r.err.Error()), scope.ErrNoRules.Error()+": ")
		if q.link != "" {
			fault += ", after a redirect to " + q.url
		}
		problem.Kind, problem.Detail = Unreachable, weburl.Mask(fault)
	case q.failure != "":
		problem.Kind, problem.Detail = Unverified, "it answers, but could not be read: "+q.failure
	case q.isResource && c.site.owns(q.url) && r.URL == q.url && strings.HasPrefix(http.DetectContentType(r.Start), "text/html"):
		problem.Kind, problem.Detail = Soft404, "the server sends a page in place of this file"
	}
	return problem
}

func isNetworkFault(err error) bool {
	_, isStatus := errors.AsType[*fetch.StatusError](err)
	return !isStatus
}

func isHTML(header http.Header) bool {
	return strings.HasPrefix(strings.ToLower(header.Get("Content-Type")), "text/html")
}
