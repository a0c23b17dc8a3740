package crawl

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/load"
)

// settings are the options that a checkpoint keeps, for a resume to be checked against and for workers to follow.
// They hold no cookie, header or proxy.
type settings struct {
	KeyVersion int `json:"key_version"`

	// These must be the same in a resume.
	Start         []string                `json:"start"`
	Strategy      filters.Strategy        `json:"strategy"`
	KeepFragments bool                    `json:"keep_fragments"`
	Sitemap       bool                    `json:"sitemap"`
	AllowPrivate  bool                    `json:"allow_private"`
	IgnoreRobots  bool                    `json:"ignore_robots"`
	ObeyNofollow  bool                    `json:"obey_nofollow"`
	Job           map[string]string       `json:"job"`
	Markdown      bool                    `json:"markdown"`
	Content       string                  `json:"content"`
	Without       string                  `json:"without"`
	Fields        map[string]fields.Field `json:"fields"`
	Download      []string                `json:"download"`

	LoggedIn    bool          `json:"logged_in"`
	Rate        float64       `json:"rate"`
	Retries     int           `json:"retries"`
	MaxWait     time.Duration `json:"max_wait"`
	HasHandlers bool          `json:"has_handlers"`
	SaveHTML    bool          `json:"save_html"`
	Explain     bool          `json:"explain"`
	Render      load.Render   `json:"render"`
	MaxPageSize int64         `json:"max_page_size"`
	Timeout     time.Duration `json:"timeout"`
	WaitFor     string        `json:"wait_for"`
	Scroll      bool          `json:"scroll"`
	Click       string        `json:"click"`
	Explore     bool          `json:"explore"`
	UserAgent   string        `json:"user_agent"`
	Insecure    bool          `json:"insecure"`

	DownloadDir     string `json:"download_dir"`
	MaxDownloadSize int64  `json:"max_download_size"`
}

func settingsOf(o Options, start []*extract.Request) settings {
	b := o.Load.Browser
	s := settings{
		KeyVersion: extract.KeyVersion, Strategy: o.Strategy, KeepFragments: o.KeepFragments, Sitemap: o.Sitemap,
		AllowPrivate: o.AllowPrivate, IgnoreRobots: o.IgnoreRobots, ObeyNofollow: o.ObeyNofollow, Job: o.Job,
		MaxWait: o.MaxWait, HasHandlers: o.Router.Default != nil || o.Router.Finish != nil || len(o.Router.Routes)+len(o.Router.Specs) > 0 || !reflect.ValueOf(o.Router.DefaultSpec).IsZero(),
		Markdown: o.Markdown, Content: o.Content, Without: o.Without, Fields: o.Fields,
		Download: o.Download, DownloadDir: o.DownloadDir, MaxDownloadSize: o.MaxDownloadSize,
		LoggedIn: hasLogin(o), Rate: o.Rate, Retries: *o.Retries, SaveHTML: o.SaveHTML, Explain: o.Explain,
		Render: o.Load.Render, MaxPageSize: o.Load.MaxPageSize, Timeout: b.Timeout, WaitFor: b.WaitFor,
		Scroll: b.Scroll, Click: b.Click, Explore: b.Explore, UserAgent: b.Identity.UserAgent, Insecure: b.Identity.Insecure,
	}
	for _, request := range start {
		s.Start = append(s.Start, request.URL)
	}
	slices.Sort(s.Start)
	return s
}

// applyTo gives a worker the crawl's options, and leaves it its own browser, concurrency and secrets.
func (s settings) applyTo(o *Options) {
	b := &o.Load.Browser
	o.Strategy, o.KeepFragments, o.Sitemap, o.AllowPrivate, o.IgnoreRobots = s.Strategy, s.KeepFragments, s.Sitemap, s.AllowPrivate, s.IgnoreRobots
	o.Rate, o.Retries, o.SaveHTML, o.Explain, o.Load.Render, o.Load.MaxPageSize = s.Rate, &s.Retries, s.SaveHTML, s.Explain, s.Render, s.MaxPageSize
	b.Timeout, b.WaitFor, b.Scroll, b.Click, b.Explore = s.Timeout, s.WaitFor, s.Scroll, s.Click, s.Explore
	o.Markdown, o.Content, o.Without, o.Fields = s.Markdown, s.Content, s.Without, s.Fields
	o.Download, o.DownloadDir, o.MaxDownloadSize = s.Download, s.DownloadDir, s.MaxDownloadSize
	o.MaxWait, o.ObeyNofollow = cmp.Or(s.MaxWait, o.MaxWait), s.ObeyNofollow
	b.Identity.UserAgent, b.Identity.Insecure = s.UserAgent, s.Insecure
}

var loginHeader = regexp.MustCompile(`(?i)auth|cookie|token|key|session`)

func hasLogin(o Options) bool {
	hasPassword := func(url string) bool { return weburl.Split(url).Userinfo != "" }
	if slices.ContainsFunc(o.StartURLs, hasPassword) || slices.ContainsFunc(o.StartRequests, func(r *extract.Request) bool { return hasPassword(r.URL) }) {
		return true
	}
	id := o.Load.Browser.Identity
	return o.Login != nil || id.CookieFile != "" || id.StorageState != "" || slices.ContainsFunc(slices.Collect(maps.Keys(id.Headers)), loginHeader.MatchString)
}

func readSettings(job *store.Job) (settings, error) {
	var s settings
	if err := json.Unmarshal(job.Settings, &s); err != nil {
		return s, fmt.Errorf("the checkpoint's options are damaged: %w", err)
	}
	if s.KeyVersion > extract.KeyVersion {
		return s, fmt.Errorf("the checkpoint is from a newer yoink-browser: its keys follow rule %d, and this one knows up to %d", s.KeyVersion, extract.KeyVersion)
	}
	return s, nil
}

// scope lists what decides which pages are crawled, by the names that a user knows.
func (s settings) scope(maxDepth int) map[string]string {
	scope := map[string]string{
		"the start URLs": fmt.Sprint(s.Start), "Options.MaxDepth": "none", "Options.Strategy": string(s.Strategy),
		"Options.KeepFragments": fmt.Sprint(s.KeepFragments), "Options.Sitemap": fmt.Sprint(s.Sitemap),
		"Options.AllowPrivate": fmt.Sprint(s.AllowPrivate), "Options.IgnoreRobots": fmt.Sprint(s.IgnoreRobots), "Options.ObeyNofollow": fmt.Sprint(s.ObeyNofollow),
		"Options.Markdown": fmt.Sprint(s.Markdown), "Options.Content": s.Content, "Options.Without": s.Without,
		"Options.Download": strings.Join(s.Download, " "),
	}
	if len(s.Fields) > 0 {
		encoded, _ := encode(s.Fields) // plain data
		scope["Options.Fields"] = string(encoded)
	}
	if maxDepth >= 0 {
		scope["Options.MaxDepth"] = fmt.Sprint(maxDepth)
	}
	maps.Copy(scope, s.Job)
	return scope
}

// checkSameScope names the first setting that differs.
func checkSameScope(stored, given map[string]string) error {
	names := maps.Clone(stored)
	maps.Copy(names, given)
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if stored[name] != given[name] {
			return badOptions("a resume must have the checkpoint's scope, but %s was %s and is now %s: give the same again, or use a new checkpoint",
				name, brief(stored[name]), brief(given[name]))
		}
	}
	return nil
}

func brief(value string) string {
	if value == "" {
		return "not set"
	}
	return fmt.Sprintf("%.120s", value)
}
