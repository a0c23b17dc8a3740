// Package wall tells a bot challenge, a maintenance notice or "session expired" from the page that was asked for, though it
// answers 200. A vendor's header says so, or a page that used to work now shows the same. Nothing here solves a challenge.
package wall

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/pipeline"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/record"
)

// Earlier returns another page of a record's site that an earlier crawl has, and that accept takes. It is "" if the record has not changed.
type Earlier func(now *record.Record, accept func(before *record.Record) bool) (url string)

type watcher struct {
	earlier Earlier
	mu      sync.Mutex
	sites   *simplelru.LRU[string, *site]
}

// mostSites bounds the origins whose past is kept.
const mostSites = 1000

// Feature comes after those of the login, which act on its doubts.
func Feature(earlier Earlier) visit.Feature {
	w := &watcher{earlier: earlier}
	w.sites, _ = simplelru.NewLRU[string, *site](mostSites, nil) // the size is positive
	return visit.Feature{Around: visit.Queued(w.around), Loaded: w.refuseKnown, Stored: w.learn}
}

// vendorHeaders have these values only on a challenge.
var vendorHeaders = map[string][]string{
	"Cf-Mitigated": {"challenge"}, "X-Amzn-Waf-Action": {"challenge", "captcha"}, "X-Vercel-Mitigated": {"challenge"},
}

// longestNotice is in bytes of main text.
const longestNotice = 1000

// A look is the state of a visit: what its page shows, less the numbers of a clock or a request.
// It is zero for a page too long to be a wall.
type look struct{ title, text string }

func lookOf(ctx context.Context, page *pageload.Page) (look, error) {
	read, err := page.Content(ctx)
	if err != nil || len(read.Main) > longestNotice || page.Response().Status >= http.StatusBadRequest {
		return look{}, err
	}
	return look{withoutIDs(read.Title), withoutIDs(read.Main)}, nil
}

// withoutIDs leaves out the words that have a digit.
func withoutIDs(text string) string {
	hasDigit := func(word string) bool { return strings.ContainsAny(word, "0123456789") }
	return strings.Join(slices.DeleteFunc(strings.Fields(text), hasDigit), " ")
}

var (
	outageWords = regexp.MustCompile(`(?i)maintenance|be (right )?back|(temporarily|currently) (unavailable|down|offline)|` +
		`try again (later|in)|just a moment|are (a )?human|not a (ro)?bot|captcha|checking your browser|` +
		`unusual traffic|access denied|too many requests|wartung|mantenimiento`)
	// noticeWords are those of outageWords that a short page hardly has by chance.
	noticeWords = regexp.MustCompile(`(?i)(for|under|undergoing|scheduled) maintenance|be right back|temporarily (unavailable|down|offline)|` +
		`you are (a )?human|checking your browser|unusual traffic`)
	sessionWords = regexp.MustCompile(`(?i)session (has |is )?(expired|timed out|ended|timeout|invalid)|` +
		`been (logged|signed) out|(log|sign) ?in again`)
)

func (l look) says(words *regexp.Regexp) bool { return words.MatchString(l.title + " " + l.text) }

// site returns what is known of a URL's origin. The caller holds w.mu.
func (w *watcher) site(url string) *site {
	s, found := w.sites.Get(weburl.Origin(url))
	if !found {
		s = &site{isWall: map[look]bool{}}
		w.sites.Add(weburl.Origin(url), s)
	}
	return s
}

func (w *watcher) refuseKnown(ctx context.Context, v *visit.Visit) error {
	response := v.Page.Response()
	for name, values := range vendorHeaders {
		if value := strings.ToLower(response.Header.Get(name)); response.Status < http.StatusBadRequest && slices.Contains(values, value) {
			return visit.Outage(fmt.Errorf("the site answers with a bot challenge (%s: %s)", name, value), "")
		}
	}
	if v.Purpose != visit.FromQueue && v.Purpose != visit.Probing {
		return nil
	}
	seen, err := lookOf(ctx, v.Page)
	*visit.State[look](v) = seen
	w.mu.Lock()
	isWall := w.site(v.Request.URL).isWall[seen]
	w.mu.Unlock()
	if isWall {
		return refuse(v, seen, "")
	}
	return err
}

// refuse has the page count as an outage, or as a sign of a lost login.
func refuse(v *visit.Visit, seen look, witness string) error {
	err := fmt.Errorf("the site answers with a notice in place of its pages: %q", fmt.Sprintf("%.80s", cmp.Or(seen.title, seen.text)))
	if !v.Scope.LoggedIn || !seen.says(sessionWords) {
		return visit.Outage(err, witness)
	}
	v.Doubt, v.Record.Incomplete = &pipeline.Fault{Err: err, Suspect: pipeline.LoginLost, Redirected: true}, true
	return nil
}

// wasRead is false for a visit that a 304 has answered. How its page looks is not known, so it can be no witness.
type wasRead bool

// around asks for a page that used to work, if this one may be a wall.
func (w *watcher) around(ctx context.Context, v *visit.Visit, next visit.Func) error {
	state := visit.State[look](v)
	*state, *visit.State[wasRead](v) = look{}, true
	err := next(ctx, v)
	if *state == (look{}) || v.Doubt != nil || v.HasSent || v.Verdict.Redo != nil || fetch.MayPass(err) {
		return err
	}
	witness := w.witnessFor(v, *state)
	if witness == "" {
		doubtBareStart(v, *state)
		return err
	}
	shown, loadErr := lookAt(ctx, v, witness)
	if loadErr != nil {
		return err
	}
	w.mu.Lock()
	w.site(v.Request.URL).settle(*state, shown == *state)
	w.mu.Unlock()
	if shown != *state {
		return err
	}
	v.Verdict, v.Witness = pageload.Verdict{}, pageload.Witness{}
	return cmp.Or(refuse(v, shown, witness), err)
}

// doubtBareStart covers a first crawl that begins on a notice. No page has worked yet, so nothing can prove it one.
func doubtBareStart(v *visit.Visit, seen look) {
	if v.Start && len(v.Record.Links) == 0 && seen.says(noticeWords) {
		v.Record.Incomplete = true
		v.Warnings = append(v.Warnings, "the start page has no links and reads like a notice, so the site may be down")
	}
}

func (w *watcher) witnessFor(v *visit.Visit, seen look) string {
	w.mu.Lock()
	s, url, isBare := w.site(v.Request.URL), v.Request.URL, len(v.Record.Links) == 0
	_, isSettled := s.isWall[seen]
	isSuspect, witness := s.suspects(seen, isBare), s.witnessBesides(url, seen)
	w.mu.Unlock()
	hadOtherTitle := func(before *record.Record) bool { return withoutIDs(before.Title) != seen.title }
	switch {
	case isSettled:
		return ""
	case witness == "" && v.Start && isBare:
		return w.earlier(v.Record, hadOtherTitle)
	case !isSuspect:
		return ""
	// After a resume, or on another worker, the page that had the link is one that has worked.
	case witness == "" && v.SourceText > 2*v.TextLength && weburl.Origin(v.Request.Source) == weburl.Origin(url):
		return v.Request.Source
	case witness == "":
		return w.earlier(v.Record, hadOtherTitle)
	}
	return witness
}

func lookAt(ctx context.Context, v *visit.Visit, url string) (look, error) {
	load := v.PlainLoad(ctx, url)
	load.Guard.Pace = v.Load.Guard.Pace
	if load.Guard.Pace != nil {
		load.Guard.Pace()
	}
	page, err := v.Loader.LoadOnce(ctx, load, v.Loader.Mounted())
	if err != nil {
		return look{}, err
	}
	defer page.Close()
	return lookOf(ctx, page)
}

func (w *watcher) learn(v *visit.Visit) {
	if !*visit.State[wasRead](v) || v.Witness.URL == "" || v.Record == nil || v.Record.Error != "" || v.Record.Text == "" {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.site(v.Request.URL).add(goodPage{v.Request.URL, *visit.State[look](v)}, v.Record.Links)
}
