package pageload

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// shell is the same for two documents that differ only in their tokens: it names their scripts, empty elements, text and links.
func (p *Page) shell() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, p.activity.Scripts, p.activity.Mounts, content.Read(p.document.Root()).Text, content.Links(p.document.Root()))))
}

// linkTest returns a test for whether an address leads where one of refs does.
func (p *Page) linkTest(refs []string) func(ref string) bool {
	base, _ := weburl.NewBase(p.plan.URL) // it has been fetched
	written := map[string]bool{}
	for _, ref := range refs {
		written[ref] = true
	}
	var resolved map[string]bool
	return func(ref string) bool {
		if written[ref] {
			return true
		}
		if resolved == nil {
			resolved = map[string]bool{}
			for ref := range maps.Keys(written) {
				href, _ := base.Resolve(ref)
				resolved[href] = true
			}
		}
		href, err := base.Resolve(ref)
		return err == nil && resolved[href]
	}
}

// plainFeatures returns what sets apart a page that is read from its plain HTML.
func (p *Page) plainFeatures(ctx context.Context, labels shortcut.Labels) shortcut.Features {
	signs := p.activity.State.Signs(p.linkTest(refsOf(content.Links(p.document.Root()))))
	signs = append(signs, p.labelSigns(ctx, labels)...)
	for _, lookup := range p.site.Lookups() {
		// A selector that only a browser can answer is taken to match nothing, on this page as on the samples.
		if found, _ := p.document.Elements(ctx, lookup); len(found) > 0 {
			signs = append(signs, "lookup "+lookup.String())
		}
	}
	return shortcut.Features{Signs: signs, Hints: p.activity.Mounts}
}

func refsOf(links []content.Link) (refs []string) {
	for _, link := range links {
		refs = append(refs, link.Ref)
	}
	return refs
}

// movedFeatures compares what a move drew with the route's own HTML. hasTitle is set if that HTML is no mere shell, and has the same title.
func (p *Page) movedFeatures(drawn content.Content) (features shortcut.Features, hasTitle bool) {
	report, root := p.live.Report, p.document.Root()
	served, links, isDrawn := content.Read(root), content.Links(root), p.linkTest(report.Links)
	signs := append(shortcut.Discrepancies(served, links, drawn, isDrawn), p.activity.State.Signs(isDrawn)...)
	// A menu that the last route unfolded may have stayed open.
	isServed := p.linkTest(refsOf(links))
	if slices.ContainsFunc(report.KeptLinks, func(ref string) bool { return !strings.HasPrefix(ref, "#") && !isServed(ref) }) {
		signs = append(signs, "a kept link that is not in the HTML")
	}
	for _, shape := range report.Shapes {
		signs = append(signs, "data of the shape "+shape)
	}
	// What a move has been checked for says nothing of plain HTML.
	for i := range signs {
		signs[i] = "move " + signs[i]
	}
	return shortcut.Features{Signs: signs, Leftovers: report.Survivors}, len(links) > 0 && served.Title == drawn.Title
}

func (p *Page) isOwn(url string) bool { return weburl.Site(url) == weburl.Site(p.plan.URL) }

// ownInputs returns the addresses on the page's site whose answers it has read.
func (p *Page) ownInputs() []string {
	return slices.DeleteFunc(slices.Clone(p.live.Report.Inputs), func(url string) bool { return !p.isOwn(url) })
}

// fetchedData reports whether the page asked its own site for anything. What it sent, without reading the answer, was a beacon.
func (p *Page) fetchedData() bool {
	return len(p.ownInputs()) > 0 || slices.ContainsFunc(p.live.Navigation.Progress().Resources, func(r tab.Resource) bool { return r.IsData && !r.Sends })
}

// otherInputs names the page's own scripts, and the answers of other sites that it has read.
func (p *Page) otherInputs() string {
	inputs := slices.Clone(p.live.Report.Inputs)
	for _, resource := range p.live.Navigation.Progress().Resources {
		if !resource.IsData {
			inputs = append(inputs, resource.URL)
		}
	}
	for i, url := range inputs {
		inputs[i] = shortcut.WithoutNoise(url)
	}
	slices.Sort(inputs)
	return strings.Join(slices.Compact(inputs), " ")
}
