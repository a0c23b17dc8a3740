package main

import (
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/bench/shop"
)

// A sample is one crawl.
type sample struct {
	Right      int            `json:"right_pages"`
	Seconds    float64        `json:"seconds"`
	CPUSeconds float64        `json:"cpu_seconds"`
	PeakMiB    float64        `json:"peak_mib"`
	Requests   int            `json:"requests"`
	Rendered   map[string]int `json:"rendered,omitempty"`
}

func (s sample) rate() float64 { return float64(s.Right) / s.Seconds }

// A result is one contestant's crawls of one shop.
type result struct {
	Shop       shop.Kind `json:"shop"`
	Contestant string    `json:"contestant"`
	Overrides  []string  `json:"overrides,omitempty"`
	Pages      int       `json:"pages"`
	Samples    []sample  `json:"samples"`
}

func (r result) rate() float64 { return median(r.Samples, sample.rate) }

func (r result) cpuSeconds() float64 {
	return median(r.Samples, func(s sample) float64 { return s.CPUSeconds })
}

func (r result) peakMiB() float64 {
	return median(r.Samples, func(s sample) float64 { return s.PeakMiB })
}

// requestsPerPage counts all that reached the shop, bundles and robots.txt too.
func (r result) requestsPerPage() float64 {
	return median(r.Samples, func(s sample) float64 { return float64(s.Requests) / float64(r.Pages) })
}

// fewestRight is taken from the worst run, because a median would hide a run that lost pages.
func (r result) fewestRight() int {
	return slices.MinFunc(r.Samples, func(a, b sample) int { return a.Right - b.Right }).Right
}

func (r result) label(c contestant) string {
	return strings.Join(append([]string{c.label}, r.Overrides...), " ")
}

func median[T any](items []T, value func(T) float64) float64 {
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func mebibytes(bytes int64) float64 { return float64(bytes) / (1 << 20) }
