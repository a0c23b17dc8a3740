// Package flagnames rewrites the library's messages for users of the command: Options.MaxDepth becomes --depth.
package flagnames

import (
	"cmp"
	"regexp"

	"github.com/yoink-browser/yoink/crawl"
)

var flags = map[string]string{
	"Options.AllowActions":       "--allow-action",
	"Options.AllowPrivate":       "--allow-private",
	"Options.Archive":            "--archive",
	"Options.Replay":             "--replay",
	"Options.Args":               "--browser-arg",
	"Options.BaseURL":            "--base-url",
	"Options.Checkpoint":         "--checkpoint",
	"Options.Click":              "--click",
	"Options.Concurrency":        "--concurrency",
	"Options.Content":            "--content",
	"Options.Download":           "--download",
	"Options.DownloadDir":        "--download-dir",
	"Options.Fields":             "--field",
	"Options.FollowTraps":        "--follow-trap",
	"Options.Login":              "login",
	"Options.Markdown":           "--markdown",
	"Options.MaxDownloadSize":    "--max-download-size",
	"Options.Without":            "--without",
	"Options.Each":               "--each",
	"Options.Paginate":           "--paginate",
	"Options.Product":            "--product",
	"Options.Explain":            "--explain",
	"Options.Explore":            "--explore",
	"Options.Headful":            "--headful",
	"Options.IgnoreRobots":       "--ignore-robots",
	"Options.Images":             "--screenshot",
	"Options.KeepFragments":      "--keep-fragments",
	"Options.MaxDepth":           "--depth",
	"Options.MaxPageSize":        "--max-page-size",
	"Options.MaxPages":           "--max-pages",
	"Options.MaxTime":            "--max-time",
	"Options.Name":               "--name",
	"Options.CheckpointInterval": "--checkpoint-interval",
	"Options.MaxWait":            "--max-wait",
	"Options.ObeyNofollow":       "--obey-nofollow",
	"Options.Path":               "--browser",
	"Options.Rate":               "--rate",
	"Options.RemoteURL":          "--browser-url",
	"Options.Render":             "--render",
	"Options.Resume":             "--resume",
	"Options.Retries":            "--retries",
	"Options.RetryFailed":        "--retry-failed",
	"Options.SaveHTML":           "--save-html",
	"Options.Scroll":             "--scroll",
	"Options.Selector":           "--selector",
	"Options.AcceptGone":         "--accept-gone",
	"Options.Since":              "--since",
	"Options.Sitemap":            "--sitemap",
	"Options.Strategy":           "--strategy",
	"Options.Timeout":            "--timeout",
	"Options.WaitFor":            "--wait-for",

	"Identity.CookieFile":   "--cookies",
	"Identity.HeaderHosts":  "--header-host",
	"Identity.Headers":      "--header",
	"Identity.Insecure":     "--insecure",
	"Identity.Proxy":        "--proxy",
	"Identity.StorageState": "--storage-state",
	"Identity.UserAgent":    "--user-agent",

	"browser.Login": "`yoink-browser login`",
}

// optionName starts after a space or a bracket, so that a URL such as /api/Options.Path stays as it is.
var optionName = regexp.MustCompile(`(^|[\s(])((?:Options|Identity|browser)\.\w+(?:\.\w+)*)`)

// Translate returns the message with a flag in place of each option.
func Translate(message string) string {
	return optionName.ReplaceAllStringFunc(message, func(match string) string {
		parts := optionName.FindStringSubmatch(match)
		return parts[1] + cmp.Or(flags[parts[2]], parts[2])
	})
}

// TranslateRecord returns the record, or a copy whose error is translated.
func TranslateRecord(record *crawl.Record) *crawl.Record {
	if record == nil || record.Error == "" {
		return record
	}
	translated := *record
	translated.Error = Translate(record.Error)
	return &translated
}
