package browser

import (
	"context"
	"iter"

	"github.com/yoink-browser/yoink/internal/engine/chrome/interact"
	"github.com/yoink-browser/yoink/selectors"
)

// A Page is a tab that shows a ready page. Close it, so that the tab can be used again.
type Page struct {
	page *interact.Page
}

// Content is what a page says, apart from its links.
type Content struct {
	Title string
	// Text leaves out scripts and styles, and has its white space collapsed.
	Text string
	// Metadata has the description, author, keywords, date and og:* properties.
	Metadata map[string]string
}

// URL returns the page's address, after any redirects.
func (p *Page) URL() string { return p.page.URL }

// StatusCode returns the HTTP status of the page's document.
func (p *Page) StatusCode() int { return p.page.Report.Response.Status }

// Warnings says what was given up on, such as a request that never ended. Links may be missing for it.
func (p *Page) Warnings() []string { return p.page.Warnings() }

// Content returns the title, text and metadata of the main frame as it is now.
func (p *Page) Content(ctx context.Context) (Content, error) {
	read, err := p.page.Content(ctx)
	return Content{Title: read.Title, Text: read.Text, Metadata: read.Metadata()}, err
}

// HTML returns the main frame as it is now, serialised.
func (p *Page) HTML(ctx context.Context) (string, error) { return p.page.HTML(ctx) }

// Matches yields the attribute of each element that the selector picks, in every frame. With an empty
// attribute it yields their text. Otherwise it goes on to scroll, click and explore as the options
// say, and yields each new value once, for as long as the caller wants more.
func (p *Page) Matches(ctx context.Context, selector *selectors.Selector, attribute string) iter.Seq2[selectors.Match, error] {
	return p.page.Matches(ctx, selector, attribute, nil)
}

// MatchesWhile is Matches, but it scrolls and clicks only while wantsMore returns true.
func (p *Page) MatchesWhile(ctx context.Context, selector *selectors.Selector, attribute string, wantsMore func() bool) iter.Seq2[selectors.Match, error] {
	return p.page.Matches(ctx, selector, attribute, wantsMore)
}

// Hints returns advice if the page looks as if it has more links than it gave, naming the option to try.
// It scrolls the page to see whether that draws more, so call it last.
func (p *Page) Hints(ctx context.Context) ([]string, error) { return p.page.Hints(ctx) }

// Screenshot returns a PNG of the whole page. Of the selector's matches, the first with each of the
// kept values is outlined in green, and the rest in dashed red. Set Options.Images to see images.
func (p *Page) Screenshot(ctx context.Context, selector *selectors.Selector, attribute string, kept []string) (png []byte, err error) {
	return p.page.Screenshot(ctx, selector, attribute, kept)
}

// Tab returns a context on which chromedp's actions run in the page's tab. It ends when the page is closed.
func (p *Page) Tab() context.Context { return p.page.Lend() }

// Close gives the tab back to the browser.
func (p *Page) Close() error {
	p.page.Close()
	return nil
}
