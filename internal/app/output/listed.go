package output

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"encoding/xml"
	"io"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/diskmap"
	"github.com/yoink-browser/yoink/internal/web/filename"
	"github.com/yoink-browser/yoink/record"
)

// FolderFormat stands for a folder's llms.txt, where a format is asked for.
const FolderFormat = "folder"

// An Opener opens an earlier output, or from 1 a part of a sitemap.
type Opener func(part int) (io.ReadCloser, error)

// A ListedPage is one that had worked in an earlier output.
type ListedPage struct {
	// Name and Title are as Listing returns them.
	Name, Title string
	// URL and Modified are a sitemap's.
	URL, Modified string
}

// Listing returns a record as Listed would yield it.
func Listing(format string, r *crawl.Record, keepFragments bool) ListedPage {
	switch format {
	case FolderFormat:
		name := filename.ForPage((&markdownFolder{keepFragments: keepFragments}).addressOf(r.URL))
		return ListedPage{Name: name, Title: inlineMarkdown(strings.TrimSpace(r.Title))}
	case "sitemap":
		return ListedPage{Name: listedKey(cmp.Or(r.FinalURL, r.URL)), Title: r.Title}
	}
	return ListedPage{Name: r.URL, Title: r.Title}
}

// Listed yields the pages of an earlier output, as far as it can be read: it may be anything, or not be there.
func Listed(format string, open Opener) iter.Seq[ListedPage] {
	return func(yield func(ListedPage) bool) {
		for part, parts := 0, 0; part <= parts; part++ {
			in, err := open(part)
			if err != nil {
				return
			}
			switch format {
			case FolderFormat:
				listIndex(in, yield)
			case "sitemap":
				parts = listSitemap(in, yield, parts)
			case "json", "jsonl":
				listRecords(in, yield)
			case "csv":
				listRows(in, yield)
			}
			_ = in.Close() // it was only read
		}
	}
}

func listIndex(in io.Reader, yield func(ListedPage) bool) {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, math.MaxInt32)
	for lines.Scan() {
		match := indexEntry.FindStringSubmatch(lines.Text())
		if match == nil {
			continue
		}
		title, _, _ := strings.Cut(strings.TrimPrefix(match[0], "- ["), "]("+match[1])
		if !yield(ListedPage{Name: match[1], Title: title}) {
			return
		}
	}
}

// listSitemap returns how many parts there are to read, which is none once yield has had enough.
func listSitemap(in io.Reader, yield func(ListedPage) bool, parts int) int {
	for decoder := xml.NewDecoder(in); ; {
		token, err := decoder.Token()
		if err != nil {
			return parts
		}
		switch start, _ := token.(xml.StartElement); start.Name.Local {
		case "sitemap":
			parts++
		case "url":
			var entry struct {
				URL      string `xml:"loc"`
				Modified string `xml:"lastmod"`
			}
			if decoder.DecodeElement(&entry, &start) != nil {
				return 0
			}
			if !yield(ListedPage{Name: listedKey(entry.URL), URL: entry.URL, Modified: entry.Modified}) {
				return 0
			}
		}
	}
}

func listRecords(in io.Reader, yield func(ListedPage) bool) {
	for r, err := range ReadRecords(in) {
		if err != nil || r.Worked() && !yield(ListedPage{Name: r.URL, Title: r.Title}) {
			return
		}
	}
}

func listRows(in io.Reader, yield func(ListedPage) bool) {
	rows := csv.NewReader(in)
	header, _ := rows.Read() // without one, there is no url
	url, title, failure := slices.Index(header, "url"), slices.Index(header, "title"), slices.Index(header, "error")
	for url >= 0 && title >= 0 && failure >= 0 {
		row, err := rows.Read()
		if err != nil || row[failure] == "" && !yield(ListedPage{Name: row[url], Title: row[title]}) {
			return
		}
	}
}

// LastGood returns the record that stands for a page: its own, or its last good one. It is nil for a page that is gone.
func LastGood(r *crawl.Record) *crawl.Record {
	if r.Change == crawl.ChangeGone {
		return nil
	}
	if len(r.LastGood) == 0 {
		return r
	}
	if good, err := record.Decode(r.LastGood); err == nil {
		return good
	}
	return r
}

func isEmpty(table *diskmap.Map) bool {
	for _, err := range table.Keys() {
		return err != nil
	}
	return true
}
