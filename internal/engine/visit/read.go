package visit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
)

// reading returns the Func that opens a page and reads it. It starts afresh after a lost browser.
func reading(open func(context.Context) (*pageload.Page, *pageload.Hold, error)) Func {
	return func(ctx context.Context, v *Visit) error {
		return pageload.DespiteLostBrowsers(func() (err error) {
			v.Reset()
			v.Page, v.Verdict.Hold, err = open(ctx)
			if v.Page == nil {
				return err
			}
			defer v.Page.Close()
			return v.conclude(ctx, v.readOrRecover(ctx))
		})
	}
}

// readOrRecover keeps a bug that one page brings out from ending the crawl or the service.
func (v *Visit) readOrRecover(ctx context.Context) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = Lasting(fmt.Errorf("reading the page met a bug in yoink-browser: %v", value))
		}
	}()
	return v.read(ctx)
}

// conclude takes how a reading has ended, and finds what it is worth.
func (v *Visit) conclude(ctx context.Context, err error) error {
	page := v.Page
	v.Warnings, v.Missing, v.failedRequests = append(v.Warnings, page.Warnings()...), page.Fault(), page.Faults()
	if err == nil && !page.IsHTML() && v.Purpose != FromQueue && v.Depth == 0 {
		v.Warn("the response is not a page, so its record has no content")
	}
	if page.StepsHaveSent() {
		return v.neverAgain(err)
	}
	// A page with a fault is read in full, and never held.
	var concluded error
	v.Verdict, concluded = page.Conclude(ctx, cmp.Or(err, v.Missing, v.doubt()))
	if err == nil && !errors.Is(concluded, process.ErrLost) {
		return nil
	}
	return concluded
}

// read runs the page's handlers, and fills the record.
func (v *Visit) read(ctx context.Context) error {
	err := v.finish(ctx, v.readResponse(ctx))
	// Looking for hints scrolls the page, so it comes last.
	if err == nil && v.Start && v.Page.IsHTML() && v.Page.IsWorthHints() {
		v.hints, _ = v.Page.Hints(ctx) // the page has been read, and stands without them
	}
	return err
}

func (v *Visit) readResponse(ctx context.Context) error {
	page, response := v.Page, v.Page.Response()
	failed := response.Status >= http.StatusBadRequest
	v.noteResponse()
	if err := v.describe(ctx, failed); err != nil {
		return err
	}
	v.TextLength, v.OwnReferrerPolicy = len(v.Record.Text), page.ReferrerPolicy(ctx)
	if err := v.call(ctx, loadedHook); err != nil {
		return err
	}
	if failed {
		return fetch.NewStatusError(response.Status, response.Header)
	}
	if page.IsHTML() {
		if err := v.readPage(ctx); err != nil {
			return err
		}
	}
	return v.call(ctx, func(f Feature) Func { return f.Read })
}

func loadedHook(f Feature) Func { return f.Loaded }

func (v *Visit) noteResponse() {
	v.Record.FinalURL, v.Record.StatusCode = v.Page.URL(), v.Page.Response().Status
}

func (v *Visit) readPage(ctx context.Context) error {
	if err := v.doSteps(ctx); err != nil {
		return err
	}
	// Exploring spoils the page, and with nothing to scroll or click, the page is already as the record shows it.
	spec := v.Page.Spec()
	unfolds := spec.Scroll || spec.Click != nil
	if spec.Explore && !unfolds {
		if err := v.readContent(ctx); err != nil {
			return err
		}
	}
	if err := v.Handle(ctx, v); err != nil {
		return Reading(err)
	}
	// The record shows the page after its scrolling and clicking. What exploring does to it is no part of it.
	if unfolds {
		if err := v.Page.Unfold(ctx); err != nil {
			return err
		}
	}
	if err := v.readContent(ctx); err != nil {
		return err
	}
	v.Record.Incomplete = v.Page.Incomplete() || v.Diverted()
	if v.Diverted() {
		v.Warn(v.Doubt.Err.Error())
	}
	if v.Doubt == nil && v.Request.Method == http.MethodGet {
		v.Witness = pageload.Witness{URL: v.Request.URL, TextLength: v.TextLength}
	}
	return nil
}

func (v *Visit) readContent(ctx context.Context) error {
	if err := v.describe(ctx, true); err != nil || v.contentRead {
		return err
	}
	v.contentRead = true
	return v.call(ctx, func(f Feature) Func { return f.Content })
}

// doSteps does the route's steps, and has the record say where they have led.
func (v *Visit) doSteps(ctx context.Context) error {
	if len(v.Spec().Steps) == 0 || v.Page.Converted() != nil {
		return nil
	}
	// The steps are for the page that was asked for.
	if v.Diverted() {
		return Lasting(v.Doubt.Err)
	}
	err := v.Page.Perform(ctx)
	v.noteResponse()
	err = cmp.Or(err, v.call(ctx, loadedHook))
	switch response := v.Page.Response(); {
	case errors.Is(err, process.ErrLost):
		return err
	case response.Status >= http.StatusBadRequest:
		return fetch.NewStatusError(response.Status, response.Header)
	case err == nil || fetch.MayPass(err):
		return err
	}
	return Lasting(err)
}

// describe puts what the page says in its record. On a page that is scrolled, clicked or has steps, the HTML waits for the last call.
func (v *Visit) describe(ctx context.Context, last bool) error {
	r, spec := v.Record, v.Page.Spec()
	content, err := v.Page.Content(ctx)
	r.Title, r.Text, r.Metadata, r.Rendered = content.Title, content.Text, content.Metadata(), string(v.Page.Rendered())
	willChange := !last && (spec.Scroll || spec.Click != nil || len(spec.Steps) > 0)
	if err == nil && v.SaveHTML && r.HTML == "" && !willChange {
		r.HTML, err = v.Page.HTML(ctx)
	}
	return err
}

// finish calls Options.Finish on a page whose reading has ended with err, and returns the page's error.
func (v *Visit) finish(ctx context.Context, err error) error {
	_, isStatus := err.(*fetch.StatusError) //nolint:errorlint // a wrapped one is a handler's
	if v.Finish == nil || err != nil && !isStatus {
		return err
	}
	finishErr := v.Finish(ctx, v)
	switch {
	case err == nil && finishErr != nil:
		return Reading(finishErr)
	// The status says more than a fault in reading its page would.
	case err != nil && finishErr == nil:
		v.failureData = v.Record.Data
	}
	return err
}
