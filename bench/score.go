package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/yoink-browser/yoink/bench/shop"
)

// A line is what the benchmark reads of a line of any contestant's output.
type line struct {
	URL        string   `json:"url"`
	Title      string   `json:"title"`
	Links      []string `json:"links"`
	Rendered   string   `json:"rendered"`
	Status     int      `json:"status_code"`
	Error      string   `json:"error"`
	Incomplete bool     `json:"incomplete"`
}

// readLines takes a missing file for an empty one, since a contestant that finds nothing may write nothing.
func readLines(file string) ([]line, error) {
	content, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var lines []line
	for text := range bytes.Lines(content) {
		var l line
		if err := json.Unmarshal(text, &l); err != nil {
			return nil, fmt.Errorf("line %d of the output: %w", len(lines)+1, err)
		}
		lines = append(lines, l)
	}
	return lines, nil
}

// score counts the pages that have the right title and links, each at most once, and how they were read.
func score(lines []line, pages map[string]shop.Page) (right int, rendered map[string]int) {
	rendered = map[string]int{}
	counted := map[string]bool{}
	for _, l := range lines {
		page, exists := pages[l.URL]
		if !exists || counted[l.URL] || !page.Matches(l.Title, l.Links) {
			continue
		}
		counted[l.URL] = true
		if l.Rendered != "" {
			rendered[l.Rendered]++
		}
	}
	return len(counted), rendered
}
