package routes

import (
	"fmt"
	"log/slog"
	"maps"
	"slices"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/job"
)

// mostLabelWarnings bounds the warnings and the memory, since a hook can give each page its own label.
const mostLabelWarnings = 10

// A SlipFinder compares a crawl's records with its routes, and warns of labels and fields that look misspelt.
type SlipFinder struct {
	routes       map[string]job.Route
	log          *slog.Logger
	warnedLabels map[string]bool
	// matched has an entry for each route that has had a page, with the fields that matched on any.
	matched map[string]map[string]bool
	// common is the same for the fields that every page has.
	common map[string]bool
}

// FindSlips returns a SlipFinder for the plan's routes.
func (p *Plan) FindSlips(log *slog.Logger) *SlipFinder {
	return &SlipFinder{
		routes: p.routes, log: log, warnedLabels: map[string]bool{}, matched: map[string]map[string]bool{}, common: map[string]bool{},
	}
}

// checkLabel accepts any label if there are no routes, since it is then only a tag for the records.
func (f *SlipFinder) checkLabel(label string) {
	_, routed := f.routes[label]
	if routed || label == "" || len(f.routes) == 0 || f.warnedLabels[label] || len(f.warnedLabels) == mostLabelWarnings {
		return
	}
	f.warnedLabels[label] = true
	message := fmt.Sprintf("the label %q has no route, so its pages are handled as those with no label", label)
	if guess := job.Closest(label, slices.Sorted(maps.Keys(f.routes))); guess != "" {
		message += fmt.Sprintf(": did you mean %q?", guess)
	}
	f.log.Warn(message)
}

// Add takes a record. Its label may come from a hook, and so be new.
func (f *SlipFinder) Add(record *crawl.Record) {
	f.checkLabel(record.Label)
	label := record.Label
	if _, routed := f.routes[label]; !routed {
		label = job.DefaultRoute
	}
	if f.matched[label] == nil {
		f.matched[label] = map[string]bool{}
	}
	for _, values := range append([]map[string]any{record.Data}, record.Rows...) {
		f.addValues(label, values)
	}
}

func (f *SlipFinder) addValues(label string, values map[string]any) {
	for name, value := range values {
		list, isList := value.([]any)
		found := value != nil && (!isList || len(list) > 0)
		if _, own := f.routes[label].Fields[name]; own {
			f.matched[label][name] = f.matched[label][name] || found
		} else {
			f.common[name] = f.common[name] || found
		}
	}
}

// Report is ReportFields. If no page is left queued, it also names the unused routes.
func (f *SlipFinder) Report(queued int) {
	for _, label := range slices.Sorted(maps.Keys(f.routes)) {
		if _, used := f.matched[label]; !used && queued == 0 {
			f.log.Warn(fmt.Sprintf("no page had the label %q, so its route was never used", label))
		}
	}
	f.ReportFields()
}

// ReportFields warns of the fields that had no value on any page.
func (f *SlipFinder) ReportFields() {
	for _, label := range slices.Sorted(maps.Keys(f.routes)) {
		for _, name := range unmatched(f.matched[label]) {
			f.log.Warn(fmt.Sprintf("the field %q of the route %q matched on no page: check its selector and type", name, label))
		}
	}
	for _, name := range unmatched(f.common) {
		f.log.Warn(fmt.Sprintf("the field %q matched on no page: check its selector and type", name))
	}
}

func unmatched(fields map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(name string) bool { return fields[name] })
}
