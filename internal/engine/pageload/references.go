package pageload

import (
	"context"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/page/stylesheet"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/selectors"
)

// References are those of a page and of its own site's frames, with absolute http(s) URLs.
type References struct {
	Anchors, Images, Media, Frames, Code, Outline, Scrolls []string
	// Foreign has the links in the frames of other sites.
	Foreign []string
	// ReferrerPolicies has that of each file whose element has its own.
	ReferrerPolicies map[string]string
}

// References reads them, and notes them in the Snapshot.
func (p *Page) References(ctx context.Context) (References, error) {
	read, err := p.references(ctx)
	if err == nil && p.snapshot != nil {
		p.snapshot.references = &read
	}
	return read, p.note(err)
}

func (p *Page) references(ctx context.Context) (all References, err error) {
	var frames []content.References
	if p.live != nil {
		if frames, err = p.live.References(ctx); err != nil {
			return all, err
		}
	}
	moved := p.live != nil && p.live.Report.Moved
	if p.document != nil && (p.live == nil || moved) {
		served := content.ReadReferences(p.document.Root())
		base := served.Base
		// A move runs none of the route's own HTML, whose scripts and stylesheets a visitor would get.
		if moved {
			served = content.References{Code: served.Code}
		}
		served.URL, served.Encoding = p.plan.URL, p.document.Encoding()
		served.Base, _ = weburl.Resolve(served.URL, base) // with none, the URL is the base
		frames = append(frames, served)
	}
	all.ReferrerPolicies = map[string]string{}
	for i, frame := range frames {
		if i > 0 && weburl.IsHTTP(frame.URL) && weburl.Site(frame.URL) != weburl.Site(frames[0].URL) {
			all.Foreign = append(all.Foreign, p.resolve(ctx, frame, named("href", frame.Links))...)
			continue
		}
		if !moved {
			frame.Code = append(frame.Code, frame.Leftovers...)
		}
		all.Anchors, all.Outline = append(all.Anchors, frame.Anchors...), append(all.Outline, frame.Outline...)
		all.Images = append(all.Images, p.resolve(ctx, frame, frame.Images)...)
		all.Media = append(all.Media, p.resolve(ctx, frame, frame.Media)...)
		all.Frames = append(all.Frames, p.resolve(ctx, frame, frame.Frames)...)
		all.Scrolls = append(all.Scrolls, frame.Scrolls...)
		for policy, attributes := range frame.Referrers {
			for _, url := range p.resolve(ctx, frame, attributes) {
				all.ReferrerPolicies[url] = fetch.ReferrerPolicy([]string{policy})
			}
		}
		for _, style := range frame.Styles {
			all.Images = append(all.Images, p.resolve(ctx, frame, named("src", stylesheet.References(style)))...)
		}
		all.Code = append(all.Code, p.resolve(ctx, frame, named("src", frame.Code))...)
	}
	return all, context.Cause(ctx)
}

func named(attribute string, values []string) (pairs [][2]string) {
	for _, value := range values {
		pairs = append(pairs, [2]string{attribute, value})
	}
	return pairs
}

// resolve returns the URLs that a frame's attributes hold.
func (p *Page) resolve(ctx context.Context, frame content.References, attributes [][2]string) (urls []string) {
	if len(attributes) == 0 {
		return nil
	}
	// With these options, only the end of ctx is an error.
	requests, _ := extract.Links(ctx, writtenValues{frame, attributes}, extract.Options{Strategy: filters.All})
	for _, request := range requests {
		urls = append(urls, p.mount.Published(request.URL))
	}
	return urls
}

// writtenValues is a page that answers any selector with its attributes.
type writtenValues struct {
	frame      content.References
	attributes [][2]string
}

func (w writtenValues) URL() string { return w.frame.URL }

func (w writtenValues) Matches(context.Context, *selectors.Selector, string) iter.Seq2[selectors.Match, error] {
	return func(yield func(selectors.Match, error) bool) {
		for _, attribute := range w.attributes {
			// A fragment is a placeholder. A script fills in a template with braces, and makes an address of a bare id.
			value := attribute[1]
			if isID := attribute[0] == "data-src" && !strings.ContainsAny(value, "/."); isID || strings.HasPrefix(value, "#") || strings.Contains(value, "{") {
				continue
			}
			if !yield(selectors.Match{Attribute: attribute[0], Value: attribute[1], Base: w.frame.Base, Encoding: w.frame.Encoding}, nil) {
				return
			}
		}
	}
}

// writtenID leaves out the ids that frameworks make up, such as :r1:, which differ from load to load.
var writtenID = regexp.MustCompile(`^\pL[\pL\pN-]*$`)

// agreeWith reports whether another loading has the same files, and all of these anchors. It may have more
// of them: whoever misses an anchor has to look again in a full load.
func (r *References) agreeWith(other References) bool {
	digitless := func(values []string) []string {
		values = slices.Clone(values)
		for i, value := range values {
			values[i] = content.Digitless(value)
		}
		slices.Sort(values)
		return slices.Compact(values)
	}
	anchors := digitless(other.Anchors)
	files := func(r References) []string { return digitless(slices.Concat(r.Images, r.Media, r.Frames)) }
	return slices.Equal(files(*r), files(other)) && !slices.ContainsFunc(digitless(r.Anchors), func(id string) bool {
		_, found := slices.BinarySearch(anchors, id)
		return !found && writtenID.MatchString(id) && !strings.Contains(id, "-announcer")
	})
}
