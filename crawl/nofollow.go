package crawl

import (
	"context"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/internal/web/robots"
)

// directives returns what the page asks of crawlers, in its headers and its meta elements.
func (p *Page) directives(ctx context.Context) (robots.Directives, error) {
	read, err := p.loaded.Content(ctx)
	return robots.ParseDirectives(append(read.Robots(identity.Product), p.Header().Values("X-Robots-Tag")...), identity.Product), err
}

// withoutNofollow makes opts, which come from observed, drop the links that are not to be followed. That comes before
// duplicates are dropped, since another link to the same page may have no such rel.
func (p *Page) withoutNofollow(ctx context.Context, opts extract.Options) (extract.Options, error) {
	if !p.step.options.ObeyNofollow {
		return opts, nil
	}
	asked, err := p.directives(ctx)
	transform, onDrop, refused := opts.Transform, opts.OnDrop, false
	opts.Transform = func(request *extract.Request) error {
		if err := transform(request); err != nil {
			return err
		}
		if refused = asked.NoFollow || slices.Contains(strings.Fields(strings.ToLower(strings.ReplaceAll(request.Rel, ",", " "))), "nofollow"); refused {
			return extract.Skip
		}
		return nil
	}
	opts.OnDrop = func(drop extract.Drop) {
		if refused {
			drop.Reason, refused = ReasonNofollow, false
		}
		onDrop(drop)
	}
	return opts, err
}
