package linkcheck

import (
	"slices"

	"github.com/yoink-browser/yoink/internal/web/soft404"
)

// A likeness knows the pages that are the one for unknown routes.
type likeness struct {
	model                 *page
	title, mainText, text soft404.Template
	// textVaries is set if what surrounds the main text differs between two unknown routes.
	textVaries bool
}

func newLikeness(model *page, token string) *likeness {
	of := func(text string) soft404.Template { return soft404.NewTemplate(text, model.URL, token) }
	return &likeness{model: model, title: of(model.Title), mainText: of(model.MainText), text: of(model.Text)}
}

// suggests is the quick test, for a page that may have been read by a shortcut.
func (l *likeness) suggests(p *page) bool {
	return p.isWhole() && l.mainText.Matches(p.MainText, p.URL, p.FinalURL)
}

// confirms is the whole test, for a page that was loaded in full.
func (l *likeness) confirms(p *page) bool {
	return l.suggests(p) && l.title.Matches(p.Title, p.URL, p.FinalURL) && (l.textVaries || l.text.Matches(p.Text, p.URL, p.FinalURL)) &&
		slices.Equal(l.model.Outline, p.Outline) && len(l.model.Images) == len(p.Images) && len(l.model.Links) == len(p.Links)
}
