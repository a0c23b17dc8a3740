package main

import (
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/app/job"
	"github.com/yoink-browser/yoink/internal/app/selection"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

// linkFlags are the Select, Shape and Scope flags. A job file's follow entries have the same fields.
type linkFlags struct {
	job.Follow
	userData string
}

func (f *linkFlags) define(command *cobra.Command) {
	inGroup(command, "Select", func(flags *pflag.FlagSet) {
		flags.StringVarP(&f.Selector, "selector", "s", "", "a `selector` in Playwright's language (default \"a, area\")")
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
			return follow, usage.Errorf("--%s is empty: give it a value, or leave it out", name)
		}
	}
	if f.userData != "" {
		follow.UserData = json.RawMessage(f.userData)
		if err := json.Unmarshal(follow.UserData, new(json.RawMessage)); err != nil {
			return follow, usage.Errorf(`--user-data %q is not JSON (%v): write it as in '{"id": 7}'`, f.userData, err)
		}
	}
	return selection.WithHookSource(follow)
}
