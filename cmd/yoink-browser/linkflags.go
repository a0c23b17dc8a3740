package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/app/hook"
	"github.com/yoink-browser/yoink/internal/app/job"
	"github.com/yoink-browser/yoink/selectors"
)

// linkFlags are the Select, Shape and Scope flags. A job file's follow entries have the same fields.
type linkFlags struct {
	job.Follow
	userData string
}

func (f *linkFlags) define(command *cobra.Command) {
	inGroup(command, "Select", func(flags *pflag.FlagSet) {
		flags.StringVarP(&f.Selector, "selector", "s", "", "a `selector` in Playwright's language (default \"a\")")
		flags.StringVar(&f.CSS, "css", "", "a CSS `selector`")
		flags.StringVar(&f.XPath, "xpath", "", "an XPath `expression`, which may yield elements, attributes, text or a string")
		for _, name := range []string{"selector", "css", "xpath"} {
			_ = flags.SetAnnotation(name, job.Exclusive, []string{"selector"}) // the flag exists
		}
		flags.StringVarP(&f.Attribute, "attribute", "a", "", "the `name` of the attribute that holds the link (default \"href\")")
		flags.StringVar(&f.BaseURL, "base-url", "", "the `URL` that links are relative to, or where a folder is published")
		flags.IntVar(&f.Limit, "limit", 0, "the most links to keep from a page; 0 means no limit")
		flags.BoolVar(&f.KeepFragments, "keep-fragments", false, "count URLs that differ in any #fragment as different")
	})
	inGroup(command, "Shape", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.Label, "label", "", "a `label` for every request")
		flags.StringVar(&f.userData, "user-data", "", "`JSON` for every request")
		flags.StringVar(&f.Transform, "transform", "", "a `function` in JavaScript, or @FILE, that returns the request, \"skip\" or \"unchanged\"")
	})
	inGroup(command, "Scope", func(flags *pflag.FlagSet) {
		strategies := newChoice(&f.Strategy, "", string(filters.All), string(filters.SameDomain), string(filters.SameHostname), string(filters.SameOrigin))
		flags.Var(strategies, "strategy", "how far links may lead: all, same-domain, same-hostname (the default) or same-origin")
		flags.StringArrayVar(&f.Include, "include", nil, "keep only URLs that match a `pattern`: text, */glob/*, ^regexp, re:… or glob:… (repeatable)")
		flags.StringArrayVar(&f.Exclude, "exclude", nil, "drop URLs that match a `pattern` (repeatable)")
		flags.StringSliceVar(&f.SkipExtensions, "skip-extensions", nil, "drop paths that end in one of these `extensions`, such as pdf,zip")
		flags.StringSliceVar(&f.AllowedDomains, "allowed-domains", nil, "keep only these `domains` and their subdomains")
	})
}

// follow returns the flags as one follow entry, with the hook's source in place of its file.
func (f *linkFlags) follow(flags *pflag.FlagSet) (job.Follow, error) {
	follow := f.Follow
	for name, value := range map[string]string{"selector": f.Selector, "css": f.CSS, "xpath": f.XPath, "attribute": f.Attribute} {
		if flags.Changed(name) && strings.TrimSpace(value) == "" {
			return follow, usagef("--%s is empty: give it a value, or leave it out", name)
		}
	}
	if f.userData != "" {
		follow.UserData = json.RawMessage(f.userData)
		if err := json.Unmarshal(follow.UserData, new(json.RawMessage)); err != nil {
			return follow, usagef(`--user-data %q is not JSON (%v): write it as in '{"id": 7}'`, f.userData, err)
		}
	}
	return withHookSource(follow)
}

const longestHook = 1 << 20

func withHookSource(follow job.Follow) (job.Follow, error) {
	path, isFile := strings.CutPrefix(follow.Transform, "@")
	if !isFile {
		return follow, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return follow, usagef("--transform: %w", err)
	}
	defer file.Close()
	source, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), longestHook+1))
	if err == nil && (len(source) == 0 || len(source) > longestHook) {
		err = errors.New("the file is empty, or over the limit of 1 MiB")
	}
	if err != nil {
		return follow, usagef("--transform @%s: %w", path, err)
	}
	follow.Transform = string(source)
	return follow, nil
}

// A selection is a follow entry, checked and compiled.
type selection struct {
	extract.Options
	selector *selectors.Selector
	includes []filters.Pattern
}

// compile refuses a follow entry that can't work, and warns of patterns that can't match.
func (a *app) compile(follow job.Follow, render string) (*selection, error) {
	s := &selection{Options: extract.Options{
		Attribute: cmp.Or(follow.Attribute, "href"), Label: follow.Label, UserData: follow.UserData, Limit: follow.Limit,
		BaseURL: follow.BaseURL, Strategy: strategyOf(follow), KeepFragments: follow.KeepFragments,
	}}
	var err error
	if s.Selector, s.selector, err = parseSelector(follow, render); err != nil {
		return nil, err
	}
	if follow.Limit < 0 {
		return nil, usagef("--limit %d is negative: 0 means no limit", follow.Limit)
	}
	if err := (extract.Options{BaseURL: follow.BaseURL}).Validate(); err != nil {
		return nil, usagef("--base-url: %w", errors.Unwrap(err))
	}
	config := filters.Config{Include: follow.Include, Exclude: follow.Exclude, SkipExtensions: follow.SkipExtensions, AllowedDomains: follow.AllowedDomains}
	if s.Filter, err = filters.FromConfig(config); err != nil {
		return nil, usagef("--%w", err) // it starts with the flag's name
	}
	for i, source := range slices.Concat(follow.Include, follow.Exclude) {
		pattern, _ := filters.Parse(source) // FromConfig has accepted it
		if warning := pattern.Warning(); warning != "" {
			a.log.Warn(warning)
		} else if i < len(follow.Include) {
			s.includes = append(s.includes, pattern)
		}
	}
	if follow.Transform != "" {
		script, err := hook.Compile(follow.Transform, a.hookLog())
		if err != nil {
			return nil, usagef("--transform: %w", err)
		}
		s.Transform = script.Transform
	}
	if err := s.Validate(); err != nil {
		return nil, usageError{err}
	}
	return s, nil
}

func strategyOf(follow job.Follow) filters.Strategy {
	if follow.Strategy == "" && len(follow.AllowedDomains) > 0 {
		return filters.All
	}
	return filters.Strategy(follow.Strategy)
}

func parseSelector(follow job.Follow, render string) (source string, selector *selectors.Selector, err error) {
	flag, given := "", 0
	for _, form := range [][3]string{{"--selector", "", follow.Selector}, {"--css", "css=", follow.CSS}, {"--xpath", "xpath=", follow.XPath}} {
		if form[2] != "" {
			flag, source = form[0], form[1]+form[2]
			given++
		}
	}
	if given > 1 {
		return "", nil, usagef("give only one of --selector, --css and --xpath")
	}
	source = cmp.Or(source, "a")
	if selector, err = checkedSelector(source, render); err != nil {
		return "", nil, usagef("%s: %w", flag, err)
	}
	return source, selector, nil
}

func checkedSelector(source, render string) (*selectors.Selector, error) {
	selector, err := selectors.Parse(source)
	if err == nil && render == "never" && needsBrowser(selector) {
		err = fmt.Errorf("%s needs a browser, so it can't go with --render never", source)
	}
	return selector, err
}

// needsBrowser reports whether only a browser answers the selector, even on the plainest of pages.
func needsBrowser(selector *selectors.Selector) bool {
	plain, _ := selectors.ParseHTML(strings.NewReader("<!doctype html>"), "", "") // it is valid
	for _, err := range plain.Matches(context.Background(), selector, "") {
		return errors.Is(err, selectors.ErrNeedsBrowser)
	}
	return false
}
