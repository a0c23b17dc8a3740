// Package documents reads PDFs, Office files, feeds and text as pages.
package documents

import (
	"context"
	"time"

	"github.com/yoink-browser/yoink/internal/document"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/visit"
)

// Feature converts the files of the routes whose labels are wanted. timeout limits the work on each.
func Feature(wanted func(label string) bool, timeout time.Duration) visit.Feature {
	convert := func(label string) fetch.Converter {
		if !wanted(label) {
			return nil
		}
		return converter{timeout}
	}
	return visit.Feature{Convert: convert, Loaded: refuseUnread, Read: read}
}

type converter struct{ timeout time.Duration }

func fileOf(response *fetch.Exchange) document.File {
	return document.File{URL: response.URL, ContentType: response.Header.Get("Content-Type")}
}

func (converter) MayTake(response *fetch.Exchange) bool { return fileOf(response).MayBeKnown() }

func (converter) Takes(response *fetch.Exchange, start []byte) bool {
	return document.Recognise(fileOf(response), start) != 0
}

func (c converter) Convert(ctx context.Context, response *fetch.Exchange) ([]byte, fetch.Conversion) {
	page, err := document.Convert(ctx, fileOf(response), response.Body, c.timeout)
	return page.HTML, fetch.Conversion{Err: err, Lacks: page.Lacks}
}

func refuseUnread(_ context.Context, v *visit.Visit) error {
	if conversion := v.Page.Converted(); conversion != nil && conversion.Err != nil {
		return visit.Lasting(conversion.Err)
	}
	return nil
}

func read(ctx context.Context, v *visit.Visit) error {
	conversion := v.Page.Converted()
	if conversion != nil && conversion.Lacks != "" {
		v.Record.Incomplete = true
		v.Warn(conversion.Lacks)
	}
	// A route that follows no link follows no embedded file either.
	if conversion != nil || v.Purpose != visit.FromQueue || !v.Page.IsHTML() || len(v.Found) == 0 || v.Spec().Converter == nil {
		return nil
	}
	batch := v.NewBatch(store.Batch{})
	for request, err := range v.Unfollowed(ctx, isDocument, false) {
		if err == nil {
			_, err = v.Follow(ctx, batch, visit.Link{Request: request, Home: v.Page.URL()})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isDocument(url string) bool { return document.File{URL: url}.Named() != 0 }
