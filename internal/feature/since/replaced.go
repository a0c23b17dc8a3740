package since

import (
	"net/http"

	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/page/fingerprint"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/record"
)

// Replacements comes after duplicates are marked. It leaves the last good record with a changed page that has given way to another,
// such as a sign-in form or a database's error. If most pages have, the fault is the site's.
func Replacements() visit.Feature {
	return visit.Feature{Review: func(v *visit.Visit, _ *visit.Notes) (err error) {
		now, before := v.Record, visit.State[comparison](v).before
		if now != nil && now.Change == record.ChangeChanged && isReplaced(before, now) {
			err = keepLastGood(now, before)
		}
		return err
	}}
}

// isReplaced wants another title too, since an edit may well cut a page short or move it.
func isReplaced(before, now *record.Record) bool {
	isCopy := now.DuplicateOf != "" && before.DuplicateOf == ""
	return isCopy || now.Title != before.Title && (2*len(now.Text) < len(before.Text) || now.FinalURL != before.FinalURL)
}

// isEmptied reports whether a page that had text has answered with no body.
func isEmptied(before, now *record.Record) bool {
	hash, _ := fingerprint.Parse(now.ContentHash)
	isEmpty := !hash.IsFile() || hash.Targets == "0" || now.StatusCode == http.StatusNoContent
	return before.Text != "" && now.Title+now.Text+now.Markdown == "" && now.File == nil && isEmpty
}

func keepLastGood(now, before *record.Record) (err error) {
	good := *before
	good.Change = ""
	now.LastGood, err = plainjson.Marshal(good)
	return err
}

// isProvisional reports whether a record's Change stands only if its run is believed.
func isProvisional(r *record.Record) bool {
	return r.Change == record.ChangeGone || r.Change == record.ChangeChanged && len(r.LastGood) > 0
}

// Settle gives a stored record the form in which it is handed over.
func Settle(r *record.Record, isBelieved bool) {
	switch {
	case !isProvisional(r):
	case !isBelieved:
		r.Change, r.Diff = record.ChangeUnknown, ""
	case r.Change == record.ChangeChanged:
		r.LastGood = nil
	}
}
