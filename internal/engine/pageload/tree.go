package pageload

import (
	"cmp"
	"context"
	"errors"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/engine/chrome/interact"
	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/gather"
	"github.com/yoink-browser/yoink/internal/page/markdown"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/selectors"
)

// Tree returns the page as it is now, with the matches of chosen, which may be nil. No sample checks it, so it is for a Visit with InFull.
func (p *Page) Tree(ctx context.Context, chosen *selectors.Selector) (tree markdown.Tree, err error) {
	if chosen != nil {
		if err := p.prepareFor(ctx, chosen); err != nil {
			return tree, err
		}
	}
	if p.live == nil {
		tree, err = p.plainTree(ctx, chosen)
		if !errors.Is(err, selectors.ErrNeedsBrowser) && !errors.Is(err, selectors.ErrTooDeep) {
			return tree, err
		}
		if err := p.showInert(ctx); err != nil {
			return tree, err
		}
	}
	frames, err := cmp.Or(p.live, p.inert).CurrentFrames(ctx, chosen, nil)
	p.publishBases(frames)
	return markdown.TreeOf(frames), p.note(err)
}

func (p *Page) plainTree(ctx context.Context, chosen *selectors.Selector) (tree markdown.Tree, err error) {
	switch {
	case !p.IsHTML():
		return markdown.Tree{Root: &html.Node{Type: html.DocumentNode}}, nil
	case p.document == nil:
		return tree, selectors.ErrTooDeep
	}
	tree = markdown.Tree{Root: p.document.Root(), Base: p.URL()}
	if base := element.Find(tree.Root, atom.Base); base != nil {
		href, _ := weburl.Resolve(p.URL(), element.Attr(base, "href")) // one that is no URL is ignored
		tree.Base = cmp.Or(href, p.URL())
	}
	if chosen != nil {
		tree.Chosen, err = p.document.Elements(ctx, chosen)
	}
	return tree, err
}

// Watch shows a Watcher each state that the page's scrolling and clicking pass, if there is any. It replaces one of the same name.
func (p *Page) Watch(name string, watcher interact.Watcher) {
	if p.live == nil || !p.plan.Spec.Scroll && p.plan.Spec.Click == nil {
		return
	}
	if p.live.Watchers == nil {
		p.live.Watchers = map[string]interact.Watcher{}
	}
	p.live.Watchers[name] = watcher
}

// KeepPassed has the Markdown of these selectors also hold what scrolling and clicking take away.
func (p *Page) KeepPassed(content, without *selectors.Selector) {
	p.Watch("markdown", func(ctx context.Context, isFirst bool) (interact.Progress, error) {
		if isFirst {
			p.passed = gather.Frames{}
		}
		frames, err := p.live.CurrentFrames(ctx, content, without)
		p.passed.Add(frames)
		return interact.Neutral, err
	})
}

// NextPage is interact.Page's.
func (p *Page) NextPage() string {
	if p.live == nil {
		return ""
	}
	return p.mount.Published(p.live.NextPage)
}
