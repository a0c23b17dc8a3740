package markdown

import (
	"context"

	"github.com/yoink-browser/yoink/selectors"
)

// FromDocument returns the Markdown of plain HTML at url. Either selector may be nil.
// The error wraps selectors.ErrNeedsBrowser if only a browser can run one of them.
func FromDocument(ctx context.Context, doc *selectors.Document, url string, content, without *selectors.Selector) (result Result, err error) {
	opts := Options{URL: url, Chosen: content != nil, TemplateContent: doc.ShadowContent}
	if content != nil {
		if opts.Content, err = doc.Elements(ctx, content); err != nil {
			return result, err
		}
	}
	if without != nil {
		if opts.Without, err = doc.Elements(ctx, without); err != nil {
			return result, err
		}
	}
	result, err = resultOf(ctx, doc.Root(), opts)
	result.Found = len(opts.Content) > 0
	return result, err
}
