// Package since compares a crawl with an earlier one, keeps the records of pages that answer 304, visits those that no link
// leads to, and remembers those that are not reached.
package since

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"strconv"

	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/page/fingerprint"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/record"
)

// Feature puts the pages that no link has led to in queue. Without revalidate, every page is read anew.
func (e *Earlier) Feature(queue store.Adder, revalidate bool) visit.Feature {
	around := func(ctx context.Context, v *visit.Visit, next visit.Func) error {
		before, err := e.before(v)
		if err != nil {
			return visit.Fatal(err)
		}
		// Only a rendering can be compared with a record that has the words that scripts added.
		v.Load.RunScripts = before != nil && before.Rendered != "" && before.Rendered != string(shortcut.HTTP)
		if revalidate && e.revalidate(ctx, v, before) {
			return nil
		}
		if err := next(ctx, v); err != nil || v.Verdict.Redo != nil {
			return err
		}
		hashFile(ctx, v)
		return e.routes.refuseDropped(ctx, v, before)
	}
	drained := func(ctx context.Context, visitor *visit.Visitor) error { return e.addUnlinked(ctx, visitor, queue) }
	return visit.Feature{Around: visit.Queued(around), Read: noteReading, Done: e.noteChange, Drained: drained}
}

// comparison is the state of a visit.
type comparison struct {
	before *record.Record
	reading
}

// A reading has what a comparison needs of today's page, beyond its record.
type reading struct {
	// main and framed are the texts that version 1 of the hash covers.
	main, framed string
	// plain is what a rendered page's HTML says. It is set only beside a release's record of that HTML.
	plain  *content.Content
	length string
}

func (e *Earlier) before(v *visit.Visit) (_ *record.Record, err error) {
	state := visit.State[comparison](v)
	if state.before == nil {
		state.before, err = e.RecordOf(v.Request.URL)
	}
	return state.before, err
}

func noteReading(ctx context.Context, v *visit.Visit) error {
	state := visit.State[comparison](v)
	if state.before == nil {
		return nil
	}
	read, err := v.Page.Content(ctx)
	state.reading = reading{main: read.Main, length: v.Page.Response().Header.Get("Content-Length")}
	if _, isCurrent := fingerprint.Parse(state.before.ContentHash); isCurrent || err != nil {
		return err
	}
	if state.before.Rendered == string(shortcut.HTTP) || state.before.Error != "" {
		if plain, found := v.Page.PlainContent(); found {
			state.plain = &plain
		}
	}
	state.framed, err = v.Page.FramedText(ctx)
	return err
}

// isBroken reports whether the site says that it has no such page.
func isBroken(r *record.Record) bool {
	return r != nil && (r.IsNotFound() || r.Error == errUnknownRoute.Error())
}

// noteChange compares a finished record with the earlier one.
func (e *Earlier) noteChange(_ context.Context, v *visit.Visit, _ error) error {
	now := v.Record
	if now == nil {
		return nil
	}
	before, err := e.before(v)
	if err != nil {
		return err
	}
	isDoubted := now.Error != ""
	switch {
	case isBroken(now) && hasReading(before):
		now.Change = record.ChangeGone
	case isBroken(now) && isBroken(before):
		now.Change = record.ChangeSame
	case now.Error != "":
		now.Change = record.ChangeUnknown
	case !hasReading(before):
		now.Change = record.ChangeNew
	default:
		now.Change = compare(before, now, visit.State[comparison](v).reading)
		// What differs may be only what a failed request would have drawn.
		isDoubted = now.Change != record.ChangeSame &&
			(v.Missing != nil || v.Diverted() || !now.Worked() && before.Worked() || isEmptied(before, now))
	}
	switch {
	case isDoubted && hasReading(before):
		if now.Change != record.ChangeGone {
			now.Change, now.ContentHash, now.ReadWith = record.ChangeUnknown, before.ContentHash, ""
		}
		err = keepLastGood(now, before)
	case now.Change == record.ChangeChanged:
		now.Diff = diff(before, now)
	}
	return err
}

// mostHashed is the size in bytes past which a file is not read only to be compared.
const mostHashed = 64 << 20

// hashFile reads a file whose headers can't stand for it. If that fails, the record keeps the hash of its length.
func hashFile(ctx context.Context, v *visit.Visit) {
	hash, _ := fingerprint.Parse(v.Record.ContentHash)
	length, _ := strconv.ParseInt(hash.Targets, 10, 64) // one that is not known counts as 0
	if hash.Basis != fingerprint.ByLength || length > mostHashed || v.Request.Method != http.MethodGet {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, v.Spec().Timeout)
	defer cancel()
	if v.Load.Guard.Pace != nil {
		v.Load.Guard.Pace()
	}
	response, body, err := v.Loader.Stream(ctx, v.Load)
	if err != nil {
		return
	}
	defer body.Close()
	sum := sha256.New()
	size, err := io.Copy(sum, io.LimitReader(body, mostHashed+1))
	if err == nil && size <= mostHashed && response.Status == v.Record.StatusCode {
		v.Record.ContentHash = fingerprint.OfFile(fingerprint.ByBytes, hex.EncodeToString(sum.Sum(nil)), hash.Targets).String()
	}
}
