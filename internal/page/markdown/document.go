package markdown

import (
	"context"

	"github.com/yoink-browser/yoink/selectors"
)

// FromDocument returns the Markdown of plain HTML at url, and whether content matches. Either selector may be nil.
// The error wraps selectors.ErrNeedsBrowser if only a browser can run one of them.
func FromDocument(ctx context.Context, doc *selectors.Document, url string, content, without *selectors.Selector) (text string, found bool, err error) {
	opts := Options{URL: url, Chosen: content != nil, TemplateContent: doc.ShadowContent}
	if content != nil {
		if opts.Content, err = doc.Elements(ctx, content); err != nil {
			return "", false, err
		}
	}
	if without != nil {
		if opts.Without, err = doc.Elements(ctx, without); err != nil {
			return "", false, err
		}
	}
	text, err = Convert(doc.Root(), opts)
	return text, len(opts.Content) > 0, err
}
