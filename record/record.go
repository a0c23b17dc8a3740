// Package record defines what a crawl keeps of one page. Package crawl has the same types under its own name.
package record

import (
	"encoding/json"
	"time"
)

// A Record is what a crawl keeps of one page. Its JSON form is one line of the output, and CSV and Parquet have a column for each field.
type Record struct {
	URL        string `json:"url"`
	FinalURL   string `json:"final_url"`
	StatusCode int    `json:"status_code"`
	Title      string `json:"title"`
	Text       string `json:"text"`
	// Links has every http(s) link selected, deduplicated, before the hook and the scope.
	Links []string `json:"links"`
	// Metadata has the page's description, author, keywords, date and og:* properties.
	Metadata  map[string]string `json:"metadata"`
	Depth     int               `json:"depth"`
	CrawledAt time.Time         `json:"crawled_at"`
	Label     string            `json:"label"`
	UserData  json.RawMessage   `json:"user_data"`
	// Source is the page on which the link to this one was found.
	Source string `json:"source"`
	// Rendered says how the page was read: "load", "http" or "in-app".
	Rendered string `json:"rendered"`
	// Error says why the page failed.
	Error string `json:"error,omitempty"`
	// Data is what the handler saved.
	Data map[string]any `json:"data,omitempty"`
	HTML string         `json:"html,omitempty"`
	// Incomplete is set if the page went without something that could have drawn more: a request that failed or never ended.
	Incomplete bool `json:"incomplete,omitempty"`
	// Dropped lists the links that were not followed, with Options.Explain. It always has a redirect that was refused.
	Dropped []DroppedLink `json:"dropped,omitempty"`
	// Markdown is the page's main content, if it was asked for.
	Markdown string `json:"markdown,omitempty"`
	// File is set if the URL was downloaded.
	File *File `json:"file,omitempty"`
	// Canonical is the address that the page names as its own, in a link element or a Link header.
	Canonical string `json:"canonical,omitempty"`
	// NoIndex is set if a robots meta element or X-Robots-Tag asks that the page be left out of indexes.
	NoIndex bool `json:"noindex,omitempty"`
	// ETag and LastModified are the response's validators.
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
	// ReadWith is set if a 304 could stand for this record. It has a hash of the options with which that holds, and one of the text.
	ReadWith string `json:"read_with,omitempty"`
	// ContentHash covers the title, Data and the main content, as the Markdown has it. Relative times do not count.
	ContentHash string `json:"content_hash,omitempty"`
	// Change is set in a crawl with Options.Since.
	Change Change `json:"change,omitempty"`
	// DuplicateOf is the URL of an earlier page of the crawl that has the same content.
	DuplicateOf string `json:"duplicate_of,omitempty"`
	// Diff is set for a page that has changed: a unified diff of its Markdown, or else of its text, and then one of its fields.
	Diff string `json:"diff,omitempty"`
	// LastGood is the page's last good record, if this one is ChangeGone or ChangeUnknown. The next crawl compares with that.
	LastGood json.RawMessage `json:"last_good,omitempty"`
	// Rows has one for each item of the page's list, with Options.Each. Columns has their names, in order.
	Rows    []map[string]any `json:"rows,omitempty"`
	Columns []string         `json:"columns,omitempty"`
	// Product is set with Options.Product, if the page offers one.
	Product *Product `json:"product,omitempty"`
}

// A Change says how a page compares with its record in an earlier crawl.
type Change string

// The kinds of Change.
const (
	ChangeNew     Change = "new"     // the earlier crawl did not have it
	ChangeChanged Change = "changed" // its title, data or main content differs
	ChangeSame    Change = "same"    // it is as it was, which may be broken
	ChangeGone    Change = "gone"    // it used to work, and the site no longer has it
	ChangeUnknown Change = "unknown" // it has failed in another way, or its two readings can't be compared
	ChangeMissed  Change = "missed"  // this crawl did not reach it, so the record is its last good one
)

// A File is a download on disk.
type File struct {
	// Path is relative to the download folder, with / between its parts.
	Path string `json:"path"`
	Size int64  `json:"size"`
	// SHA256 is the hash of the content, in hexadecimal.
	SHA256 string `json:"sha256"`
	// Type is the media type, such as "application/pdf".
	Type string `json:"type"`
}

// A DroppedLink is a link that a crawl did not follow.
type DroppedLink struct {
	URL    string `json:"url"`
	Reason string `json:"reason"`
}
