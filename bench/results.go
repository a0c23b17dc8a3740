package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/yoink-browser/yoink/bench/shop"
)

// results holds at most one result for each shop and contestant.
type results []result

func loadResults(file string) (results, error) {
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var saved results
	if err := json.Unmarshal(content, &saved); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return saved, nil
}

func (rs results) save(file string) error {
	content, err := json.MarshalIndent(rs, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, append(content, '\n'), 0o644)
}

// with returns the results with r in place of any earlier one for its shop and contestant.
func (rs results) with(r result) results {
	others := slices.DeleteFunc(slices.Clone(rs), func(old result) bool { return old.Shop == r.Shop && old.Contestant == r.Contestant })
	return append(others, r)
}

func (rs results) find(kind shop.Kind, c contestant) (result, bool) {
	for _, r := range rs {
		if r.Shop == kind && r.Contestant == c.name {
			return r, true
		}
	}
	return result{}, false
}

// An entry is a result with its contestant.
type entry struct {
	result
	contestant contestant
}

// ofShop returns a shop's results in the order of the contestants.
func (rs results) ofShop(kind shop.Kind) []entry {
	var entries []entry
	for _, c := range contestants {
		if r, ok := rs.find(kind, c); ok {
			entries = append(entries, entry{r, c})
		}
	}
	return entries
}
