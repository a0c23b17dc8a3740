package crawl

import (
	"context"
	"errors"
	"iter"
	"net/http"

	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/selectors"
)

// Markdown returns the page's main content, or the parts that its Spec or the options choose.
func (p *Page) Markdown(ctx context.Context) (string, error) {
	if err := p.loaded.Unfold(ctx); err != nil {
		return "", err
	}
	return p.loaded.Markdown(ctx, p.spec.content, p.spec.without)
}

// perform does the page's steps, and has the record say where they have led.
func (s *step) perform(ctx context.Context, page *Page) error {
	loaded, out := page.loaded, page.out
	if len(page.spec.Steps) == 0 {
		return nil
	}
	// The steps are for another page than the sign-in form.
	if out.redirected {
		return &handlerError{lastingError{out.signIn}}
	}
	err := loaded.Perform(ctx)
	response := loaded.Response()
	out.record.FinalURL, out.record.StatusCode = loaded.URL(), response.Status
	if s.scope.LoggedIn {
		out.signIn, out.redirected = signInOf(ctx, loaded, page.Request.URL)
	}
	switch {
	case errors.Is(err, process.ErrLost):
		return err
	case response.Status >= http.StatusBadRequest:
		return fetch.NewStatusError(response.Status, response.Header)
	case err == nil || fetch.MayPass(err):
		return err
	}
	return &handlerError{lastingError{err}}
}

// readContent puts the Markdown and the fields in the record, once. A value that the handler saves beats a field.
func (p *Page) readContent(ctx context.Context) (err error) {
	spec, out := p.spec, p.out
	if p.contentRead || !spec.markdown && spec.fields == nil {
		return nil
	}
	p.contentRead = true
	if err := p.loaded.Unfold(ctx); err != nil {
		return err
	}
	if spec.markdown {
		if out.record.Markdown, err = p.Markdown(ctx); err != nil {
			return err
		}
	}
	if spec.fields == nil {
		return nil
	}
	var responses []fields.Response
	if spec.WantsResponse != nil {
		for _, response := range p.loaded.Responses(ctx) {
			responses = append(responses, fields.Response{URL: response.URL, Body: response.Body})
		}
	}
	result, err := spec.fields.Read(ctx, currentPage{p.loaded}, responses)
	out.warnings = append(out.warnings, result.Warnings...)
	if _, missing := errors.AsType[*fields.MissingError](err); missing {
		return &handlerError{lastingError{err}}
	} else if err != nil {
		return &handlerError{err}
	}
	for name, value := range result.Data {
		if _, saved := out.record.Data[name]; !saved {
			if err := p.Save(name, value); err != nil {
				return err
			}
		}
	}
	return nil
}

// A currentPage is a page that no selection scrolls or clicks.
type currentPage struct{ page *pageload.Page }

func (p currentPage) URL() string { return p.page.URL() }

func (p currentPage) Matches(ctx context.Context, selector *selectors.Selector, attribute string) iter.Seq2[selectors.Match, error] {
	return p.page.Current(ctx, selector, attribute)
}

// A lastingError is one that another attempt would meet again.
type lastingError struct{ error }

func (e lastingError) Unwrap() []error { return []error{e.error, ErrNoRetry} }
