package crawl

import (
	"cmp"
	"iter"
	"log/slog"
	"math"
	"time"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/machine"
	"github.com/yoink-browser/yoink/load"
)

// DefaultRetries is the default of Options.Retries.
const DefaultRetries = 2

// DefaultMaxWait is the default of Options.MaxWait.
const DefaultMaxWait = 15 * time.Minute

// The defaults of Options.DownloadDir and Options.MaxDownloadSize, which is 1 GiB.
const (
	DefaultDownloadDir     = "downloads"
	DefaultMaxDownloadSize = 1 << 30
)

// Options describe a crawl. Only a start is needed.
type Options struct {
	// StartURLs and StartRequests are at depth 0. No filter applies to them, and their redirects move the scope.
	StartURLs     []string
	StartRequests []*extract.Request
	// Folder is a built app to serve on loopback and start from. BaseURL says where it is published.
	Folder, BaseURL string

	// Router says what to do with each page. The zero value follows every link in scope.
	Router Router
	// Filter applies to every link, added Request and redirect of the crawl. It may be called concurrently.
	Filter filters.Filter
	// Strategy is the default for ExtractLinks, EnqueueLinks and sitemaps. It defaults to filters.SameHostname.
	Strategy filters.Strategy
	// KeepFragments makes URLs that differ in any fragment distinct pages.
	KeepFragments bool
	// MaxDepth is the most links that may lie between a start and a page, such as new(2). Nil means no limit.
	MaxDepth *int
	// MaxPages is the exact number of records at which the crawl ends. 0 means no limit.
	MaxPages int
	// MaxTime is how long Run may take. Then it ends as at MaxPages, and the pages in hand stay queued. 0 means no limit.
	// It ends the crawl's workers too. Given to Join, it ends that worker alone.
	MaxTime time.Duration
	// Sitemap also follows the URLs in each start's sitemaps, at depth 1.
	Sitemap bool
	// AllowPrivate lets public pages lead to loopback and private addresses, as Load.Browser.AllowPrivate does.
	AllowPrivate bool
	// AllowActions has patterns, as filters.Parse reads them, for the links to follow though they seem to change something.
	AllowActions []string
	// FollowTraps has patterns for the links to follow though their like keep giving nothing new. "*" follows all.
	FollowTraps []string

	// Concurrency is the most pages to load at once. The default fits the cores and memory.
	Concurrency int
	// Rate is the most pages to request from one host in a second. 0 means no limit.
	Rate float64
	// Retries is how often a page is tried again after a network fault, 408, 429, 5xx or a handler's error.
	// Nil means DefaultRetries.
	Retries *int
	// MaxWait is the longest wait for a host that is down, or for a Retry-After. Past it, the host's pages stay queued.
	MaxWait time.Duration
	// HandlerTimeout ends a handler's context and its Tab, and costs the page one attempt.
	// The default is 10 minutes, or ten times Load.Browser.Timeout if that is more.
	HandlerTimeout time.Duration
	IgnoreRobots   bool
	// ObeyNofollow keeps EnqueueLinks from following what rel, a robots meta element or X-Robots-Tag marks as nofollow.
	ObeyNofollow bool
	Load         load.Options

	// SaveHTML fills Record.HTML, and Explain fills Record.Dropped.
	SaveHTML, Explain bool
	// Markdown fills Record.Markdown with the page's main content.
	Markdown bool
	// Content is a selector for the parts to convert in place of the main content, and Without for parts to leave out.
	// Either implies Markdown.
	Content, Without string
	// Fields are read from every page into Record.Data.
	Fields map[string]fields.Field
	// Each is a selector for the items of a list, or "auto" to find the page's main one. Each item gives one of Record.Rows.
	// Fields are then read inside each item. Without any, the columns are found.
	Each string
	// Paginate goes on to the end of a page's list, by a next link, page numbers, a button or scrolling.
	// A crawl queues such a link at the page's own depth, unless MaxDepth is 0.
	Paginate bool
	// Product reads the product that a page offers into Record.Product.
	Product bool
	// Login, unless it is nil, keeps the crawl signed in.
	Login *Login

	// Download has patterns, as filters.Parse reads them, for the links to save as files. Each gets a record with a File.
	Download []string
	// DownloadDir is the folder or s3:// URL where the files go. It defaults to DefaultDownloadDir.
	DownloadDir string
	// MaxDownloadSize limits a file's size in bytes. It defaults to DefaultMaxDownloadSize.
	MaxDownloadSize int64

	// Archive is a .warc.gz or .wacz file or s3:// URL that keeps every exchange, less the login, for Load.Replay. Close finishes it.
	Archive string

	// Since has the records of an earlier crawl, as Checkpoint.Records yields them. New reads them once. Their pages are visited
	// if they are in scope, and each record gets a Change. A page that answers 304 keeps its record, and no handler is called
	// for it. So put a version in Job, and raise it when a handler starts to save something else.
	// Run hands over the records of pages that are gone last, and after them one for each earlier page that it has missed.
	Since iter.Seq2[*Record, error]
	// AcceptGone believes a run that would end with ErrSiteGone.
	AcceptGone bool

	// Checkpoint is the file, or the postgres:// or s3:// URL, that holds the queue. The default is a temporary file.
	Checkpoint string
	// CheckpointInterval is the time between uploads of an s3:// checkpoint, which is also uploaded when Run starts and ends.
	// It defaults to DefaultCheckpointInterval.
	CheckpointInterval time.Duration
	// Name lets one PostgreSQL database hold several crawls. It has up to 48 letters, digits, dots, hyphens and underscores.
	Name string
	// Resume goes on with the crawl in Checkpoint, if there is one. Without it, one that is there is an error.
	Resume bool
	// RetryFailed, with Resume, redoes the failed and incomplete pages, and replaces their records.
	RetryFailed bool
	// Job names settings of the caller's own that decide what is crawled, such as the patterns behind
	// Filter. They are kept in the checkpoint, and a resume with others is refused. Put no secret in them.
	Job map[string]string

	// Observe, unless it is nil, is told of this process's work on each page. It is called concurrently.
	Observe func(Attempt)
	// Logger gets warnings. The default discards them.
	Logger *slog.Logger
}

func (o Options) withDefaults() (Options, error) {
	if o.Retries == nil {
		o.Retries = new(DefaultRetries)
	}
	switch {
	case o.MaxDepth != nil && *o.MaxDepth < 0:
		return o, badOption("MaxDepth", " %d is negative: the start is 0, and leaving it out means no limit", *o.MaxDepth)
	case o.MaxPages < 0:
		return o, badOption("MaxPages", " %d is negative: 0 means no limit", o.MaxPages)
	case o.Concurrency < 0:
		return o, badOption("Concurrency", " %d is negative: 0 fits it to the machine", o.Concurrency)
	case o.Rate < 0 || math.IsNaN(o.Rate):
		return o, badOption("Rate", " %v is not a number of pages a second: 0 means no limit", o.Rate)
	case o.HandlerTimeout < 0:
		return o, badOption("HandlerTimeout", " %v is negative", o.HandlerTimeout)
	case o.CheckpointInterval < 0:
		return o, badOption("CheckpointInterval", " %v is negative", o.CheckpointInterval)
	case o.MaxTime < 0:
		return o, badOption("MaxTime", " %v is negative: 0 means no limit", o.MaxTime)
	case o.MaxWait < 0:
		return o, badOption("MaxWait", " %v is negative", o.MaxWait)
	case o.MaxDownloadSize < 0:
		return o, badOption("MaxDownloadSize", " %d is negative", o.MaxDownloadSize)
	case len(o.Download) == 0 && o.DownloadDir != "":
		return o, badOption("DownloadDir", " needs Options.Download to say which links to save, such as '*.pdf'")
	case o.RetryFailed && !o.Resume:
		return o, badOption("RetryFailed", " redoes the pages of a checkpoint, so it needs Options.Resume")
	case *o.Retries < 0:
		return o, badOption("Retries", " %d is negative", *o.Retries)
	case o.Resume && o.Checkpoint == "":
		return o, badOption("Resume", " needs the Options.Checkpoint to resume from")
	case o.BaseURL != "" && o.Folder == "":
		return o, badOption("BaseURL", " is only for crawling a folder, where it says where the app is published")
	case o.Folder != "" && o.Checkpoint != "" && o.BaseURL == "":
		return o, badOptions("a folder is served on a new port each time, so Options.Checkpoint needs Options.BaseURL to give its pages lasting addresses")
	case o.Since != nil && isPostgres(o.Checkpoint):
		return o, badOptions("other machines can't read the records of Options.Since, so Options.Checkpoint must be a file or an s3:// URL")
	case o.Since != nil && o.Folder != "" && o.BaseURL == "":
		return o, badOptions("a folder is served on a new port each time, so Options.Since needs Options.BaseURL to give its pages lasting addresses")
	case o.Folder != "" && isPostgres(o.Checkpoint):
		return o, badOptions("other machines can't reach a folder: serve it, and crawl its URL")
	}
	if err := cmp.Or(checkName(o.Checkpoint, o.Name), o.checkArchive()); err != nil {
		return o, err
	}
	if err := (extract.Options{Strategy: o.Strategy, BaseURL: o.BaseURL}).Validate(); err != nil {
		return o, &OptionError{Err: err}
	}
	// An archive needs no rest, and answers the same each time.
	if len(o.Load.Replay) > 0 {
		o.Rate, o.Retries = 0, new(0)
	}
	o.AllowPrivate = o.AllowPrivate || o.Load.Browser.AllowPrivate
	o.Strategy = cmp.Or(o.Strategy, filters.SameHostname)
	o.Concurrency = cmp.Or(o.Concurrency, machine.Concurrency())
	o.HandlerTimeout = cmp.Or(o.HandlerTimeout, max(10*time.Minute, 10*o.Load.Browser.Timeout))
	o.MaxWait = cmp.Or(o.MaxWait, DefaultMaxWait)
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	return o, nil
}

func (o Options) parsePatterns(option string, sources []string) (patterns []filters.Pattern, err error) {
	for _, source := range sources {
		pattern, err := filters.Parse(source)
		if err != nil {
			return nil, badOption(option, ": %w", err)
		}
		if warning := pattern.Warning(); warning != "" {
			o.Logger.Warn(warning)
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}
