package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/internal/app/destination"
	"github.com/yoink-browser/yoink/internal/app/job"
	"github.com/yoink-browser/yoink/internal/app/selection"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

// contentFlags say what records hold, beyond their text and links.
type contentFlags struct {
	markdown, saveHTML bool
	content, without   string
	fields             []string
	each               string
	paginate, product  bool
}

func (f *contentFlags) define(command *cobra.Command) {
	inGroup(command, "Content", func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.markdown, "markdown", false, "put each page's main content in its record, as Markdown")
		flags.StringVar(&f.content, "content", "", "a `selector` for the parts to convert, in place of the main content")
		flags.StringVar(&f.without, "without", "", "a `selector` for parts to leave out of the Markdown")
		flags.StringArrayVar(&f.fields, "field", nil, "save the text of a selector's first match, as `NAME=SELECTOR` (repeatable)")
		flags.StringVar(&f.each, "each", "", "read a row from each match of this `selector`, or with auto from the page's main list")
		flags.BoolVar(&f.paginate, "paginate", false, "go on to the end of the list, by a next link, page numbers, a button or scrolling")
		flags.BoolVar(&f.product, "product", false, "read the page's product: its name, price, SKU, availability and more")
		flags.BoolVar(&f.saveHTML, "save-html", false, "put each page's HTML in its record")
	})
}

// applyTo also takes the job file's fields and login. opts.Load must be set.
func (f *contentFlags) applyTo(opts *crawl.Options, a *app, out *destination.Destination) (err error) {
	opts.Content, opts.Without, opts.SaveHTML = f.content, f.without, f.saveHTML
	for flag, source := range map[string]string{"--content": f.content, "--without": f.without} {
		if _, err := selection.ParseSelector(source, opts.Load.Render); source != "" && err != nil {
			return usage.Errorf("%s: %w", flag, err)
		}
	}
	opts.Each, opts.Paginate, opts.Product = f.each, f.paginate, f.product
	if opts.Login, err = a.job.Login(a.lookupEnv); err != nil {
		return usage.Wrap(err)
	}
	opts.Fields = map[string]fields.Field{}
	var order []string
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
		opts.Fields[name], order = fields.Field{Selector: source}, append(order, name)
	}
	for name, field := range a.job.Fields {
		if _, given := opts.Fields[name]; !given {
			opts.Fields[name] = field
		}
	}
	if f.hasRows(a) {
		out.ExpectRows(order)
	}
	if f.product && len(opts.Fields) == 0 && !f.markdown && !f.saveHTML && len(a.job.Routes) == 0 {
		out.ExpectProduct()
	}
	opts.Markdown = f.markdown || out.NeedsMarkdown()
	return checkColumns(a, opts.Fields, out.Columns())
}

func (f *contentFlags) hasRows(a *app) bool {
	return f.each != "" || slices.ContainsFunc(slices.Collect(maps.Values(a.job.Routes)), func(route job.Route) bool { return route.Each != "" })
}

func checkColumns(a *app, everywhere map[string]fields.Field, columns []string) error {
	known := maps.Clone(everywhere)
	for _, route := range a.job.Routes {
		maps.Copy(known, route.Fields)
	}
	for _, column := range columns {
		path, isData := strings.CutPrefix(strings.TrimSpace(column), "data.")
		name, _, _ := strings.Cut(path, ".")
		if _, exists := known[name]; isData && !exists {
			return usage.Errorf("--columns has %s, but there is no field %q: add it with --field, or leave the column out", column, name)
		}
	}
	return nil
}
