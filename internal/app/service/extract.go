package service

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/job"
	"github.com/yoink-browser/yoink/internal/app/selection"
	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/load"
)

// An ExtractRequest has the options of the extract command.
type ExtractRequest struct {
	URL string `json:"url"`
	job.Follow
	Render    string            `json:"render,omitempty" jsonschema:"auto (the default), always or never"`
	WaitFor   string            `json:"wait_for,omitempty" jsonschema:"a selector"`
	Scroll    bool              `json:"scroll,omitempty"`
	Click     string            `json:"click,omitempty" jsonschema:"a selector to click until nothing new comes"`
	Explore   bool              `json:"explore,omitempty"`
	Explain   bool              `json:"explain,omitempty" jsonschema:"also list the dropped links"`
	Headers   map[string]string `json:"headers,omitempty"`
	UserAgent string            `json:"user_agent,omitempty"`
	Insecure  bool              `json:"insecure,omitempty"`
	Timeout   int               `json:"timeout,omitempty" jsonschema:"milliseconds; default 30000"`
}

// Links are those of one page.
type Links struct {
	Success    bool                `json:"success"`
	URL        string              `json:"url"`
	Links      []*extract.Request  `json:"links"`
	Dropped    []map[string]string `json:"dropped,omitempty" jsonschema:"each has a url and a reason"`
	Warnings   []string            `json:"warnings,omitempty"`
	Incomplete bool                `json:"incomplete,omitempty"`
}

func (r ExtractRequest) loadOptions(opts load.Options) (_ load.Options, err error) {
	switch {
	// A hook would run in this process, where nothing bounds its memory.
	case r.Transform != "":
		return opts, problem.BadRequest("transform is not supported by the service: change the links in the caller")
	case r.Timeout < 0 || r.Timeout > firecrawl.LongestTimeout:
		return opts, problem.BadRequest("timeout is %d: it must be from 1 to %d", r.Timeout, firecrawl.LongestTimeout)
	}
	b := &opts.Browser
	opts.Render, b.Timeout = load.Render(r.Render), cmp.Or(time.Duration(r.Timeout)*time.Millisecond, browser.DefaultTimeout)
	b.WaitFor, b.Scroll, b.Click, b.Explore, b.Identity.Insecure = r.WaitFor, r.Scroll, r.Click, r.Explore, r.Insecure
	b.Identity.UserAgent = r.UserAgent
	b.Identity.Headers, err = firecrawl.Header(r.Headers)
	return opts, err
}

// extractFlag matches the flags that are options of an ExtractRequest.
var extractFlag = regexp.MustCompile(`(?:^|[\s(])--(?:selector|css|xpath|limit|base-url|include|exclude|skip-extensions|allowed-domains|strategy|render|keep-fragments|user-agent)\b`)

func rewordForExtract(message string) string {
	message = problem.Reword(strings.ReplaceAll(message, "Identity.Insecure", "insecure"))
	return extractFlag.ReplaceAllStringFunc(message, strings.NewReplacer("--", "", "-", "_").Replace)
}

// Extract returns the links of one page.
func (s *Service) Extract(ctx context.Context, r ExtractRequest) (links *Links, err error) {
	opts, err := r.loadOptions(s.base.Load)
	if err != nil {
		return nil, err
	}
	chosen, err := selection.Compile(r.Follow, opts.Render, console.New(io.Discard, console.Options{}))
	if err != nil {
		return nil, problem.BadRequest("%s", rewordForExtract(err.Error()))
	}
	if r.URL, err = s.Target(ctx, r.URL); err != nil {
		return nil, err
	}
	timeout := opts.Browser.Timeout
	// As in the command, scrolling and clicking get the timeout again, and keep what they have found by then.
	if r.Scroll || r.Click != "" || r.Explore {
		timeout *= 3
	}
	err = s.onePage(ctx, timeout, func(ctx context.Context) error {
		loader, err := load.New(opts)
		if err != nil {
			return problem.BadRequest("%s", rewordForExtract(err.Error()))
		}
		defer loader.Close()
		if links, err = r.read(ctx, loader, chosen.Options); err != nil {
			return pageProblem(err, rewordForExtract)
		}
		return nil
	})
	return links, err
}

func (r ExtractRequest) read(ctx context.Context, loader *load.Loader, opts extract.Options) (*Links, error) {
	page, err := loader.Load(ctx, &extract.Request{URL: r.URL})
	if err != nil {
		return nil, err
	}
	defer page.Close()
	if page.StatusCode() >= http.StatusBadRequest {
		return nil, fetch.NewStatusError(page.StatusCode(), page.Header())
	}
	links, dropped := &Links{Success: true, URL: page.URL()}, 0
	opts.OnDrop = func(drop extract.Drop) {
		if dropped++; r.Explain {
			links.Dropped = append(links.Dropped, map[string]string{"url": drop.Request.URL, "reason": string(drop.Reason)})
		}
	}
	kept, err := extract.Links(ctx, page, opts)
	if err != nil {
		return nil, err
	}
	links.Links, links.Incomplete = append([]*extract.Request{}, kept...), page.Incomplete()
	warnings := page.Warnings()
	if !page.IsHTML() {
		warnings = append(warnings, "the response is not an HTML page, so it has no links")
	} else if len(kept) == 0 {
		warnings = append(warnings, fmt.Sprintf("the selector %s found %d links, and none was kept", opts.Selector, dropped))
	}
	if opts.Limit == 0 || len(kept) < opts.Limit {
		hints, _ := page.Hints(ctx) // the links stand without them
		warnings = append(warnings, hints...)
	}
	for _, warning := range warnings {
		links.Warnings = append(links.Warnings, rewordForExtract(warning))
	}
	return links, nil
}
