// Package manners obeys what a site asks of crawlers.
package manners

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/scope"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/web/robots"
)

// ErrRobots is the error of a start URL that robots.txt forbids.
var ErrRobots = errors.New("robots.txt forbids this page: Options.IgnoreRobots goes there all the same")

// Robots is the feature that asks for no page that robots.txt forbids.
func Robots() visit.Feature { return visit.Feature{Around: visit.Queued(unlessForbidden)} }

func unlessForbidden(ctx context.Context, v *visit.Visit, next visit.Func) error {
	rules, err := v.Scope.Robots.RulesFor(ctx, v.Request.URL)
	switch {
	case err != nil:
		return err
	case rules.Allows(v.Request.URL):
		return next(ctx, v)
	case v.Start:
		return ErrRobots
	}
	// The link was found before this host's rules were known.
	v.Record = nil
	v.Drop(v.Request.URL, scope.Robots)
	return nil
}

// Nofollow is the feature that drops the links that rel, a robots meta element or X-Robots-Tag marks so.
func Nofollow() visit.Feature {
	return visit.Feature{
		Loaded: func(ctx context.Context, v *visit.Visit) (err error) {
			*visit.State[robots.Directives](v), err = v.Directives(ctx)
			return err
		},
		Link: func(_ context.Context, v *visit.Visit, link visit.Link) extract.Reason {
			rels := strings.Fields(strings.ToLower(strings.ReplaceAll(link.Request.Rel, ",", " ")))
			if link.IsSelected() && (visit.State[robots.Directives](v).NoFollow || slices.Contains(rels, "nofollow")) {
				return "nofollow"
			}
			return ""
		},
	}
}
