package markdown

import (
	"context"

	"github.com/yoink-browser/yoink/selectors"
)

// FromDocument returns the Markdown of plain HTML. Either selector may be nil.
// The error wraps selectors.ErrNeedsBrowser if only a browser can run one of them.
func FromDocument(ctx context.Context, doc *selectors.Document, content, without *selectors.Selector) (text string, err error) {
	opts := Options{URL: doc.URL(), Chosen: content != nil, TemplateContent: doc.ShadowContent}
	if content != nil {
		if opts.Content, err = doc.Elements(ctx, content); err != nil {
			return "", err
		}
	}
	if without != nil {
		if opts.Without, err = doc.Elements(ctx, without); err != nil {
			return "", err
		}
	}
	return Convert(doc.Root(), opts)
}
