package main

import (
	"fmt"
	"maps"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/internal/app/destination"
	"github.com/yoink-browser/yoink/internal/app/selection"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

// contentFlags say what records hold, beyond their text and links.
type contentFlags struct {
	markdown, saveHTML bool
	content, without   string
	fields             []string
}

func (f *contentFlags) define(command *cobra.Command) {
	inGroup(command, "Content", func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.markdown, "markdown", false, "put each page's main content in its record, as Markdown")
		flags.StringVar(&f.content, "content", "", "a `selector` for the parts to convert, in place of the main content")
		flags.StringVar(&f.without, "without", "", "a `selector` for parts to leave out of the Markdown")
		flags.StringArrayVar(&f.fields, "field", nil, "save the text of a selector's first match, as `NAME=SELECTOR` (repeatable)")
		flags.BoolVar(&f.saveHTML, "save-html", false, "put each page's HTML in its record")
	})
}

// applyTo also takes the job file's fields and login. opts.Load must be set.
func (f *contentFlags) applyTo(opts *crawl.Options, a *app, out *destination.Destination) (err error) {
	opts.Markdown, opts.Content, opts.Without, opts.SaveHTML = f.markdown || out.NeedsMarkdown(), f.content, f.without, f.saveHTML
	for flag, source := range map[string]string{"--content": f.content, "--without": f.without} {
		if _, err := selection.ParseSelector(source, opts.Load.Render); source != "" && err != nil {
			return usage.Errorf("%s: %w", flag, err)
		}
	}
	if opts.Login, err = a.job.Login(a.lookupEnv); err != nil {
		return usage.Wrap(err)
	}
	opts.Fields = map[string]fields.Field{}
	for _, given := range f.fields {
		name, source, _ := strings.Cut(given, "=")
		name = strings.TrimSpace(name)
		if name == "" || source == "" || strings.ContainsAny(name, "[(") {
			return usage.Errorf("--field %q is not NAME=SELECTOR: write it as in price=.price", given)
		}
		if _, twice := opts.Fields[name]; twice {
			return usage.Errorf("--field %s is given twice", name)
		}
		if _, err := selection.ParseSelector(source, opts.Load.Render); err != nil {
			return usage.Errorf("--field %s: %w", name, err)
		}
		opts.Fields[name] = fields.Field{Selector: source}
	}
	for name, field := range a.job.Fields {
		if _, given := opts.Fields[name]; !given {
			opts.Fields[name] = field
		}
	}
	warnOfEmptyColumns(a, opts.Fields, out.Columns())
	return nil
}

func warnOfEmptyColumns(a *app, everywhere map[string]fields.Field, columns []string) {
	known := maps.Clone(everywhere)
	for _, route := range a.job.Routes {
		maps.Copy(known, route.Fields)
	}
	for _, column := range columns {
		path, isData := strings.CutPrefix(strings.TrimSpace(column), "data.")
		name, _, _ := strings.Cut(path, ".")
		if _, exists := known[name]; isData && !exists {
			a.console.Log.Warn(fmt.Sprintf("--columns has %s, but there is no field %q, so it stays empty", column, name))
		}
	}
}
