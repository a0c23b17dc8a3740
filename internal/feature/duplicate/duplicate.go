// Package duplicate marks a page whose content equals an earlier page's. It goes by what was rendered, and never by the address alone.
package duplicate

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/page/fingerprint"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/selectors"
)

// Feature comes after the record has its ContentHash, and the visit its TextHash.
func Feature() visit.Feature { return visit.Feature{Read: read, Recall: namesOf, Review: review} }

// shortText is in bytes. With less main text, a page may be there for its pictures or its links, so those count too.
const shortText = 100

// An identity is the state of a visit: the names of the notes under which pages with its content are known.
type identity struct {
	// isRead is false for a record that a 304 has kept.
	isRead bool
	// exact is "" for a page that can't be compared. ageless is set for one that says how long ago something was, or names
	// its revision. revised is set for one with a revision in its address, and reordered for a list that may be sorted in other ways.
	exact, ageless, revised, reordered string
}

var media, _ = selectors.Parse("img, video, audio, source, iframe, embed") // it is valid

func read(ctx context.Context, v *visit.Visit) error {
	id, r := visit.State[identity](v), v.Record
	*id = identity{isRead: true}
	content, err := v.Page.Content(ctx)
	if err != nil || v.Purpose != visit.FromQueue || content.Main == "" {
		return err
	}
	framed, err := v.Page.FramedText(ctx)
	if err != nil {
		return err
	}
	shown := content.Main + framed
	text := fingerprint.Timeless(shown)
	if isSortable(r) {
		id.reordered = listName(v, text)
	}
	if len(content.Main) >= shortText {
		id.exact, id.ageless, id.revised = longName(v), agelessName(v, shown, text), revisedName(v)
		return nil
	}
	var sources []string
	for match, err := range v.Page.Current(ctx, media, "src") {
		if err != nil {
			return err
		}
		source, _ := weburl.Resolve(match.Base, match.Value) // one that is no URL shows nothing
		sources = append(sources, source)
	}
	// A record does not say what pictures its page had.
	if len(sources) > 0 {
		r.ReadWith = ""
	}
	id.exact = shortName(v, sources)
	return nil
}

// namesOf returns the notes in which to look for the visit's original.
func namesOf(v *visit.Visit) []string {
	id, r := visit.State[identity](v), v.Record
	switch {
	case r == nil || r.Error != "" || r.Incomplete || r.ContentHash == "" || r.Text == "":
		return nil
	case !id.isRead:
		return []string{shortName(v, nil), longName(v)}
	}
	return slices.DeleteFunc([]string{id.exact, id.ageless, id.revised, id.reordered}, func(name string) bool { return name == "" })
}

// keptMark starts a note that a 304 has written. Its page may have been short, and so have no right to a long name.
const keptMark = " "

func review(v *visit.Visit, notes *visit.Notes) error {
	id, r, names := visit.State[identity](v), v.Record, namesOf(v)
	if r == nil {
		return nil
	}
	r.DuplicateOf = ""
	for _, name := range names {
		original, wasKept := strings.CutPrefix(string(notes.Notes[name]), keptMark)
		switch {
		case original == "" || original == r.URL || r.DuplicateOf != "":
		case wasKept && !id.isRead && name == longName(v):
		case name == id.reordered && hasSwappedValues(original, r.URL):
		default:
			// Either page may change while the other answers 304.
			r.DuplicateOf, r.ReadWith = original, ""
		}
	}
	note := cmp.Or(r.DuplicateOf, r.URL)
	if !id.isRead {
		note = keptMark + note
	}
	for _, name := range names {
		if notes.Notes[name] == nil {
			notes.Set(name, []byte(note))
		}
	}
	return nil
}

// hasSwappedValues tells ?from=a&to=b and ?from=b&to=a, whose pages have the same words, from two orders of one list.
func hasSwappedValues(a, b string) bool {
	valuesOf := func(address string) []string {
		return slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(parametersOf(address)))...)))
	}
	values := valuesOf(a)
	return len(values) > 1 && slices.Equal(values, valuesOf(b))
}
