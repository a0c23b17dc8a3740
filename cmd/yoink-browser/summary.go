package main

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// linkWatch looks at every link for signs that the flags are not what the user meant.
type linkWatch struct {
	unmatched     []filters.Pattern
	keepFragments bool
	// route is a link whose fragment looks like a route, and is not counted as one.
	route string
}

func (w *linkWatch) see(url string) {
	w.unmatched = slices.DeleteFunc(w.unmatched, func(pattern filters.Pattern) bool { return pattern.Match(url) })
	if w.route != "" || w.keepFragments {
		return
	}
	fragment := weburl.Split(url).Fragment
	if strings.ContainsAny(fragment, "/=") && !slices.ContainsFunc([]string{"#/", "#!", "#:~:"}, func(start string) bool { return strings.HasPrefix(fragment, start) }) {
		w.route = url
	}
}

func (w *linkWatch) report(log *slog.Logger) {
	for _, pattern := range w.unmatched {
		log.Warn(fmt.Sprintf("--include %s matched no link", pattern))
	}
	if w.route != "" {
		log.Info(fmt.Sprintf("fragments such as that of %s look like routes: --keep-fragments counts each as a page", w.route), "hint", true)
	}
}

// A linkSummary closes a run of extract.
type linkSummary struct {
	linkWatch
	start                 time.Time
	targets, failed, kept int
	dropped               map[string]int
	// hints has each hint once, with the first target that it was for.
	hints [][2]string
}

func newLinkSummary(s *selection) *linkSummary {
	return &linkSummary{linkWatch: linkWatch{unmatched: s.includes, keepFragments: s.KeepFragments}, start: time.Now(), dropped: map[string]int{}}
}

func (s *linkSummary) add(result *targetResult) {
	s.targets++
	if result.err != nil {
		s.failed++
	}
	for _, link := range result.links {
		if link.Request.UniqueKey != "" {
			s.see(link.Request.URL)
		}
		if link.Reason == "" {
			s.kept++
		} else {
			s.dropped[string(link.Reason)]++
		}
	}
	for _, hint := range result.hints {
		if !slices.ContainsFunc(s.hints, func(known [2]string) bool { return known[0] == hint }) {
			s.hints = append(s.hints, [2]string{hint, result.target.name})
		}
	}
}

// report returns errReported if a target failed.
func (s *linkSummary) report(log *slog.Logger, explained bool) error {
	if s.failed == s.targets {
		return errReported
	}
	s.linkWatch.report(log)
	for _, hint := range s.hints {
		log.Info(hint[0], "url", hint[1], "hint", true)
	}
	if s.kept == 0 && s.dropped[string(extract.ReasonStrategy)] > 0 {
		log.Info("the links lead to other hosts: --strategy all keeps those", "hint", true)
	}
	elapsed := time.Since(s.start)
	message := fmt.Sprintf("%s from %s in %s", count(s.kept, "link"), count(s.targets-s.failed, "target"), seconds(elapsed))
	if s.failed > 0 {
		message += fmt.Sprintf("; %s failed", count(s.failed, "target"))
	}
	log.Info(message+droppedClause(s.dropped, explained), "links", s.kept, "targets", s.targets, "failed", s.failed, "dropped", s.dropped, "seconds", elapsed.Seconds())
	if s.failed > 0 {
		return errReported
	}
	return nil
}

func droppedClause(dropped map[string]int, explained bool) string {
	switch {
	case len(dropped) == 0:
		return ""
	case explained:
		return "; dropped: " + tally(dropped)
	}
	return "; dropped: " + tally(dropped) + " (--explain lists them)"
}

// tally lists counts, the largest first.
func tally(counts map[string]int) string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, name := range names {
		names[i] = humanize.Comma(int64(counts[name])) + " " + name
	}
	return strings.Join(names, ", ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

func seconds(d time.Duration) string {
	if d < time.Minute {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return d.Round(time.Second).String()
}
