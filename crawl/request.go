package crawl

import (
	"context"
	"errors"

	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/schedule"
	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/internal/web/proxy"
)

// request gets a page or a file, and puts what it finds in page.out. It starts afresh after a lost browser or a new login.
func (s *step) request(ctx context.Context, visit pageload.Visit, page Page) (verdict pageload.Verdict, err error) {
	out := page.out
	try := func() error {
		return pageload.DespiteLostBrowsers(func() (err error) {
			*out, verdict = findings{record: newRecord(visit.Request)}, pageload.Verdict{}
			if visit.Document == nil && s.downloads.wants(visit.Request.URL) {
				if visit.Document, err = s.download(ctx, visit, out.record); visit.Document == nil || err != nil {
					visit.Document = nil
					return err
				}
			}
			fresh := page
			fresh.Request = visit.Request.Clone()
			verdict, err = s.visit(ctx, visit, &fresh)
			return err
		})
	}
	err = s.login.keep(ctx, func() (sign, error) {
		mayBeStale := visit.Document != nil
		err := try()
		first, wasPlain := s.login.signOf(out, err), out.record.Rendered == string(shortcut.HTTP)
		if first == noSign {
			return noSign, err
		}
		visit.Document, visit.InFull = nil, true
		// A document that has waited, or an app that was loaded earlier, may be from before the last login.
		if mayBeStale || verdict.Redo != nil || verdict.Hold != nil {
			err = try()
			visit.Document = nil
		}
		seen := s.login.signOf(out, err)
		// The site's scripts draw what the plain HTML lacked.
		if seen == noSign && wasPlain && !mayBeStale {
			s.login.falseAlarms[first].Add(1)
		}
		return seen, err
	})
	if err == nil && out.record.File == nil && s.downloads.wants(visit.Request.URL) {
		out.warnOnce("Options.Download matches this URL, but it leads to a page, so no file was saved")
	}
	return verdict, err
}

// endsRun reports whether no other page would fare better after err.
func endsRun(err error) bool {
	_, noBrowser := errors.AsType[*process.StartError](err)
	_, noRoom := errors.AsType[*storeError](err)
	_, noProxy := errors.AsType[*proxy.LoginError](err)
	return noBrowser || noRoom || noProxy || errors.Is(err, ErrLoginFailed)
}

// withRetries calls try until it wants no more, up to retries more times, and returns its last error.
func withRetries(ctx context.Context, retries int, try func() (again bool, err error)) error {
	for done := 0; ; done++ {
		again, err := try()
		if !again || done == retries || process.Pause(ctx, schedule.Backoff(done)) != nil {
			return err
		}
	}
}
