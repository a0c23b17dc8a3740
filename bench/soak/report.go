//go:build linux

package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
)

const (
	mostGrowth         = 1.2
	mostPlainMegabytes = 300
	leastLastRate      = 0.8
)

// report prints each check, and fails if one has.
func (r *run) report() (err error) {
	check := func(passed bool, format string, args ...any) {
		verdict := "ok  "
		if !passed {
			verdict, err = "FAIL", errors.New("a check failed")
		}
		fmt.Println(verdict, fmt.Sprintf(format, args...))
	}
	missing, repeated := 0, 0
	for _, times := range r.times {
		missing, repeated = missing+max(0, 1-times), repeated+max(0, times-1)
	}
	check(missing+repeated+len(r.wrong) == 0, "%d records: %d pages missing, %d repeated, %d good pages misread", r.done.Load(), missing, repeated, len(r.wrong))
	for _, page := range r.wrong[:min(len(r.wrong), 10)] {
		fmt.Println("    ", page)
	}
	check(r.processesLeft+r.filesLeft == 0, "%d processes and %d temporary files remain", r.processesLeft, r.filesLeft)
	if len(r.tenths) <= 10 {
		return err
	}
	rate := func(from, to int) float64 {
		return float64(r.pages*(to-from)/10) / r.tenths[to].Sub(r.tenths[from]).Seconds()
	}
	var peak float64
	for _, s := range r.samples {
		peak = max(peak, s.megabytes)
	}
	if r.plain {
		check(peak < mostPlainMegabytes, "peak memory (PSS) %.0f MB", peak)
		check(rate(9, 10) >= leastLastRate*rate(0, 1), "%.0f pages a second in the first tenth, %.0f in the last, %.0f overall", rate(0, 1), rate(9, 10), rate(0, 10))
		return err
	}
	early, late := r.memoryIn(r.pages/20, r.pages*3/20), r.memoryIn(r.pages*9/10, r.pages)
	check(late <= mostGrowth*early, "median memory (PSS) %.0f MB around page %d, %.0f MB in the last tenth; peak %.0f MB", early, r.pages/10, late, peak)
	fmt.Printf("%.1f pages a second, with the browser killed %d times. The bad pages:\n", rate(0, 10), r.kills)
	for _, failure := range slices.Sorted(maps.Keys(r.failures)) {
		fmt.Printf("%5d %s\n", r.failures[failure], failure)
	}
	return err
}

// memoryIn returns the median of the samples between two counts of pages, or NaN if there is none.
func (r *run) memoryIn(from, to int) float64 {
	var window []float64
	for _, s := range r.samples {
		if from <= s.done && s.done <= to {
			window = append(window, s.megabytes)
		}
	}
	if len(window) == 0 {
		return math.NaN()
	}
	slices.Sort(window)
	return window[len(window)/2]
}
