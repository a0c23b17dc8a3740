package crawl

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/record"
)

// A setting is an option that a checkpoint keeps, for a resume to be checked against and for workers to follow.
// None is a cookie, a header or a proxy.
type setting struct {
	// option is its name in messages, and key its name in the checkpoint.
	option, key string
	// in returns a pointer to it.
	in   func(*Options) any
	role role
}

type role int

const (
	// fixed settings must be the same in a resume. All that shape a record's fields are, so that one output has one shape.
	fixed role = 1 << iota
	// shaping settings decide what the record of a response holds, so a 304 can't stand for one that was read with others.
	shaping
	// free settings may change with each resume.
	free role = 0
)

var settingsTable = []setting{
	{"Options.MaxDepth", "max_depth", func(o *Options) any { return &o.MaxDepth }, fixed},
	{"Options.Strategy", "strategy", func(o *Options) any { return &o.Strategy }, fixed},
	{"Options.Sitemap", "sitemap", func(o *Options) any { return &o.Sitemap }, fixed},
	{"Options.AllowPrivate", "allow_private", func(o *Options) any { return &o.AllowPrivate }, fixed},
	{"Options.AllowActions", "allow_actions", func(o *Options) any { return &o.AllowActions }, fixed},
	{"Options.FollowTraps", "follow_traps", func(o *Options) any { return &o.FollowTraps }, fixed},
	{"Options.IgnoreRobots", "ignore_robots", func(o *Options) any { return &o.IgnoreRobots }, fixed},
	{"Options.Explain", "explain", func(o *Options) any { return &o.Explain }, fixed},

	{"Options.Archive", "archive", func(o *Options) any { return &o.Archive }, fixed},
	{"Options.Replay", "replay", func(o *Options) any { return &o.Load.Replay }, fixed},
	{"Options.Job", "job", func(o *Options) any { return &o.Job }, fixed | shaping},
	{"Options.KeepFragments", "keep_fragments", func(o *Options) any { return &o.KeepFragments }, fixed | shaping},
	{"Options.ObeyNofollow", "obey_nofollow", func(o *Options) any { return &o.ObeyNofollow }, fixed | shaping},
	{"Options.Markdown", "markdown", func(o *Options) any { return &o.Markdown }, fixed | shaping},
	{"Options.Content", "content", func(o *Options) any { return &o.Content }, fixed | shaping},
	{"Options.Without", "without", func(o *Options) any { return &o.Without }, fixed | shaping},
	{"Options.Fields", "fields", func(o *Options) any { return &o.Fields }, fixed | shaping},
	{"Options.Each", "each", func(o *Options) any { return &o.Each }, fixed | shaping},
	{"Options.Paginate", "paginate", func(o *Options) any { return &o.Paginate }, fixed | shaping},
	{"Options.Product", "product", func(o *Options) any { return &o.Product }, fixed | shaping},
	{"Options.Download", "download", func(o *Options) any { return &o.Download }, fixed | shaping},
	{"Options.SaveHTML", "save_html", func(o *Options) any { return &o.SaveHTML }, fixed | shaping},
	{"Options.Scroll", "scroll", func(o *Options) any { return &o.Load.Browser.Scroll }, fixed | shaping},
	{"Options.Click", "click", func(o *Options) any { return &o.Load.Browser.Click }, fixed | shaping},
	{"Options.Explore", "explore", func(o *Options) any { return &o.Load.Browser.Explore }, fixed | shaping},

	// These are how a user mends a crawl whose pages fail.
	{"Options.Render", "render", func(o *Options) any { return &o.Load.Render }, shaping},
	{"Options.WaitFor", "wait_for", func(o *Options) any { return &o.Load.Browser.WaitFor }, shaping},
	{"Identity.UserAgent", "user_agent", func(o *Options) any { return &o.Load.Browser.Identity.UserAgent }, shaping},

	{"Identity.Languages", "languages", func(o *Options) any { return &o.Load.Browser.Identity.Languages }, fixed | shaping},
	{"Identity.Viewport", "viewport", func(o *Options) any { return &o.Load.Browser.Identity.Viewport }, fixed | shaping},

	{"Options.Rate", "rate", func(o *Options) any { return &o.Rate }, free},
	{"Options.Retries", "retries", func(o *Options) any { return &o.Retries }, free},
	{"Options.MaxWait", "max_wait", func(o *Options) any { return &o.MaxWait }, free},
	{"Options.MaxPageSize", "max_page_size", func(o *Options) any { return &o.Load.MaxPageSize }, free},
	{"Options.Timeout", "timeout", func(o *Options) any { return &o.Load.Browser.Timeout }, free},
	{"Identity.Insecure", "insecure", func(o *Options) any { return &o.Load.Browser.Identity.Insecure }, free},
	{"Options.DownloadDir", "download_dir", func(o *Options) any { return &o.DownloadDir }, free},
	{"Options.MaxDownloadSize", "max_download_size", func(o *Options) any { return &o.MaxDownloadSize }, free},
}

func (s setting) valueIn(o *Options) reflect.Value { return reflect.ValueOf(s.in(o)).Elem() }

// textIn is the same for values that mean the same. It is "" for one that is not set.
func (s setting) textIn(o *Options) string {
	switch value := s.valueIn(o); {
	case value.Kind() == reflect.Bool || value.Kind() == reflect.String:
		return fmt.Sprint(value)
	case value.IsZero(), (value.Kind() == reflect.Map || value.Kind() == reflect.Slice) && value.Len() == 0:
		return ""
	}
	encoded, _ := plainjson.Marshal(s.in(o)) // plain data
	return string(encoded)
}

// textsOf returns the settings that have a role, by the names that a user knows. Each of Options.Job counts as one.
func textsOf(o Options, wanted role) map[string]string {
	texts := map[string]string{}
	for _, s := range settingsTable {
		if job, isJob := s.in(&o).(*map[string]string); isJob {
			maps.Copy(texts, *job)
		} else if s.role&wanted != 0 {
			texts[s.option] = s.textIn(&o)
		}
	}
	return texts
}

// fingerprint names all that decides what the record of one response holds. An option that is not set counts for nothing.
func (s Spec) fingerprint(o Options) string {
	texts := textsOf(o, shaping)
	maps.DeleteFunc(texts, func(_, text string) bool { return text == "" || text == "false" })
	return record.Hash(s, texts)[:8]
}

// settings are what a checkpoint keeps of how its crawl was begun.
type settings struct {
	KeyVersion int      `json:"key_version"`
	Start      []string `json:"start"`
	LoggedIn   bool     `json:"logged_in"`
	// Credentials is nil in a crawl that a release began.
	Credentials *credentials `json:"credentials"`
	HasHandlers bool         `json:"has_handlers"`
	Router      string       `json:"router"`
	// options has those of settingsTable, which are stored beside the fields above.
	options Options
}

func settingsOf(o Options, start []*extract.Request) settings {
	s := settings{KeyVersion: extract.KeyVersion, LoggedIn: hasLogin(o), HasHandlers: o.Router.hasHandlers(), Router: o.Router.Name, options: o}
	for _, request := range start {
		s.Start = append(s.Start, request.URL)
	}
	slices.Sort(s.Start)
	s.Credentials = new(credentialsOf(o, s.Start))
	return s
}

func (s settings) encode() ([]byte, error) {
	own, err := plainjson.Marshal(s)
	all := map[string]any{}
	if err := cmp.Or(err, json.Unmarshal(own, &all)); err != nil {
		return nil, err
	}
	for _, setting := range settingsTable {
		all[setting.key] = setting.in(&s.options)
	}
	return plainjson.Marshal(all)
}

func readSettings(job *store.Job) (s settings, err error) {
	var all map[string]json.RawMessage
	err = cmp.Or(json.Unmarshal(job.Settings, &s), json.Unmarshal(job.Settings, &all))
	for _, setting := range settingsTable {
		if value := all[setting.key]; value != nil {
			err = cmp.Or(err, json.Unmarshal(value, setting.in(&s.options)))
		}
	}
	if err != nil {
		return s, fmt.Errorf("the checkpoint's options are damaged: %w", err)
	}
	if s.KeyVersion > extract.KeyVersion {
		return s, fmt.Errorf("the checkpoint is from a newer yoink-browser: its keys follow rule %d, and this one knows up to %d",
			s.KeyVersion, extract.KeyVersion)
	}
	// Releases kept the depth only there.
	if job.MaxDepth >= 0 {
		s.options.MaxDepth = &job.MaxDepth
	}
	return s, nil
}

// applyTo gives a worker the crawl's options, and leaves it its own browser, concurrency and secrets.
func (s settings) applyTo(o Options) (Options, error) {
	if s.HasHandlers && o.Router.Name != "" && o.Router.Name != s.Router {
		return o, badOptions("another program or an older version began the crawl, and this worker does not have its handlers: " +
			"join it from that program with crawl.Join, or resume it with this version first")
	}
	for _, setting := range settingsTable {
		setting.valueIn(&o).Set(setting.valueIn(&s.options))
	}
	return o.withDefaults()
}

// checkResumable names the first fixed setting that differs.
func (s settings) checkResumable(with settings) error {
	stored, given := textsOf(s.options, fixed), textsOf(with.options, fixed)
	stored["the start URLs"], given["the start URLs"] = fmt.Sprint(s.Start), fmt.Sprint(with.Start)
	names := maps.Clone(stored)
	maps.Copy(names, given)
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if stored[name] == given[name] {
			continue
		}
		const message = "a resume must have the checkpoint's scope, but %s was %.120s and is now %.120s: give the same again, or use a new checkpoint"
		err := fmt.Errorf(message, name, cmp.Or(stored[name], "not set"), cmp.Or(given[name], "not set"))
		return &OptionError{Option: strings.TrimPrefix(name, "Options."), Err: err}
	}
	return nil
}
