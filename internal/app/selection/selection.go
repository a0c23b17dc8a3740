// Package selection compiles the flags or the job entry that say which links to keep.
package selection

import (
	"cmp"
	"errors"
	"slices"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/hook"
	"github.com/yoink-browser/yoink/internal/app/job"
	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/load"
	"github.com/yoink-browser/yoink/selectors"
)

// A Selection is a follow entry, checked and compiled.
type Selection struct {
	extract.Options
	// Parsed is the parsed form of Selector.
	Parsed *selectors.Selector
	// Includes are the include patterns that can match.
	Includes []filters.Pattern
}

// Compile refuses a follow entry that can't work, and warns of patterns that can't match.
func Compile(follow job.Follow, render load.Render, messages *console.Console) (*Selection, error) {
	s := &Selection{Options: extract.Options{
		Attribute: cmp.Or(follow.Attribute, "href"), Label: follow.Label, UserData: follow.UserData, Limit: follow.Limit,
		BaseURL: follow.BaseURL, Strategy: strategyOf(follow), KeepFragments: follow.KeepFragments,
	}}
	var err error
	if s.Selector, s.Parsed, err = followSelector(follow, render); err != nil {
		return nil, err
	}
	if follow.Limit < 0 {
		return nil, usage.Errorf("--limit %d is negative: 0 means no limit", follow.Limit)
	}
	if err := (extract.Options{BaseURL: follow.BaseURL}).Validate(); err != nil {
		return nil, usage.Errorf("--base-url: %w", errors.Unwrap(err))
	}
	config := filters.Config{Include: follow.Include, Exclude: follow.Exclude, SkipExtensions: follow.SkipExtensions, AllowedDomains: follow.AllowedDomains}
	if s.Filter, err = filters.FromConfig(config); err != nil {
		return nil, usage.Errorf("--%w", err) // it starts with the flag's name
	}
	for i, source := range slices.Concat(follow.Include, follow.Exclude) {
		pattern, _ := filters.Parse(source) // FromConfig has accepted it
		if warning := pattern.Warning(); warning != "" {
			messages.Log.Warn(warning)
		} else if i < len(follow.Include) {
			s.Includes = append(s.Includes, pattern)
		}
	}
	if follow.Transform != "" {
		script, err := hook.Compile(follow.Transform, messages.HookLog())
		if err != nil {
			return nil, usage.Errorf("--transform: %w", err)
		}
		s.Transform = script.Transform
	}
	if err := s.Validate(); err != nil {
		return nil, usage.Wrap(err)
	}
	return s, nil
}

func strategyOf(follow job.Follow) filters.Strategy {
	if follow.Strategy == "" && len(follow.AllowedDomains) > 0 {
		return filters.All
	}
	return filters.Strategy(follow.Strategy)
}
