package main

import (
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/load"
)

// pageFlags are the Page, Identity and Browser flags.
type pageFlags struct {
	browser     browser.Options
	render      string
	timeout     timeSpan
	maxPageSize byteSize
	headers     []string
	replay      []string
}

func (f *pageFlags) define(command *cobra.Command) {
	f.timeout, f.maxPageSize = timeSpan(browser.DefaultTimeout), load.DefaultMaxPageSize
	inGroup(command, "Page", func(flags *pflag.FlagSet) {
		flags.Var(newChoice(&f.render, "auto", "auto", "fast", "always", "never"), "render",
			"when to use the browser: auto, always, never, or fast, which samples and may misread a rare page")
		flags.StringVar(&f.browser.WaitFor, "wait-for", "", "also wait until this `selector` matches")
		flags.Var(&f.timeout, "timeout", "the longest wait for a page, and again for scrolling and clicking")
		flags.BoolVar(&f.browser.Scroll, "scroll", false, "scroll through the page and its scrolling boxes")
		flags.StringVar(&f.browser.Click, "click", "", "click this `selector` until it is gone or disabled, or nothing new comes")
		flags.BoolVar(&f.browser.AllowPrivate, "allow-private", false, "let public pages lead to loopback and private addresses")
		flags.Var(&f.maxPageSize, "max-page-size", "the largest document to read, decoded")
		flags.StringArrayVar(&f.replay, "replay", nil, "answer every request from this WARC or WACZ `file`, with no network (repeatable)")
	})
	f.defineSecrets(command)
	f.defineUserAgentAndTLS(command)
	f.defineBrowser(command)
}

// defineSecrets defines the flags that no checkpoint stores.
func (f *pageFlags) defineSecrets(command *cobra.Command) {
	id := &f.browser.Identity
	inGroup(command, "Identity", func(flags *pflag.FlagSet) {
		flags.StringArrayVar(&f.headers, "header", nil, "a `header`, as 'Name: value', for the targets' hosts alone (repeatable)")
		flags.StringSliceVar(&id.HeaderHosts, "header-host", nil, "further `hosts` that get the headers")
		flags.StringVar(&id.CookieFile, "cookies", "", "a cookies.txt `file`, or a JSON export")
		flags.StringVar(&id.StorageState, "storage-state", "", "a `file` in Playwright's format, such as login writes")
	})
	f.defineProxy(command)
}

func (f *pageFlags) defineProxy(command *cobra.Command) {
	inGroup(command, "Identity", func(flags *pflag.FlagSet) {
		flags.Var(&proxyList{identity: &f.browser.Identity}, "proxy", "the `URL` of an http, https or socks5 proxy, with any user and password; with several, each host keeps one (repeatable)")
	})
}

func (f *pageFlags) defineUserAgentAndTLS(command *cobra.Command) {
	inGroup(command, "Identity", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.browser.Identity.UserAgent, "user-agent", "", "the User-Agent `text` (default Chrome's, ending in yoink-browser)")
		flags.BoolVar(&f.browser.Identity.Insecure, "insecure", false, "accept any TLS certificate")
	})
}

func (f *pageFlags) defineBrowserProgram(command *cobra.Command) {
	inGroup(command, "Browser", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.browser.Path, "browser", "", "the `path` of Chromium, Chrome or Edge (default the one that is installed)")
		flags.StringArrayVar(&f.browser.Args, "browser-arg", nil, "a `switch` for the browser, as in --browser-arg=--lang=de (repeatable)")
	})
}

func (f *pageFlags) defineBrowser(command *cobra.Command) {
	f.defineBrowserProgram(command)
	inGroup(command, "Browser", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.browser.RemoteURL, "browser-url", "", "the debugging `URL` of a Chromium that runs elsewhere, such as http://chromium:9222")
		flags.BoolVar(&f.browser.Headful, "headful", false, "show the browser's window")
	})
}

func (f *pageFlags) options(log *slog.Logger) (load.Options, error) {
	opts := load.Options{Render: load.Render(f.render), MaxPageSize: int64(f.maxPageSize), Replay: f.replay, Browser: f.browser}
	opts.Browser.Timeout = time.Duration(f.timeout)
	opts.Browser.Identity.Headers = http.Header{}
	for i, header := range f.headers {
		name, value, found := strings.Cut(header, ":")
		// The text is not shown, since it may be a secret.
		if name = strings.TrimSpace(name); !found || name == "" || strings.ContainsAny(name, " =") {
			return opts, usage.Errorf("--header number %d is not a header: write 'Name: value'", i+1)
		}
		opts.Browser.Identity.Headers.Add(name, strings.TrimSpace(value))
	}
	if opts.Browser.Identity.Headers.Get("Host") != "" && opts.Render != load.Never {
		log.Warn("a browser can't send another Host, so the page's own requests keep the URL's: crawl that name with --render always, --allow-private and --browser-arg='--host-resolver-rules=MAP name address'")
	}
	return opts, nil
}
