package main

import (
	"fmt"
	"time"

	"github.com/yoink-browser/yoink/bench/chaos/trial"
)

// An outcome is what came of one seed.
type outcome struct {
	trial.Result
	seed        uint64
	store       string
	took        time.Duration
	differences []trial.Difference
	err         error
}

func (o outcome) silent() (count int) {
	for _, d := range o.differences {
		if !d.Admitted {
			count++
		}
	}
	return count
}

func (o outcome) headline() string {
	verdict := "same records"
	switch {
	case o.err != nil:
		verdict = o.err.Error()
	case len(o.differences) > 0:
		verdict = fmt.Sprintf("%d pages differ, %d of them in silence", len(o.differences), o.silent())
	}
	return fmt.Sprintf("seed %d, %s: %s (%.0f s, faults: %d, kills: %d, exits with 1: %d)", o.seed, o.store, verdict, o.took.Seconds(), len(o.Faults), o.Kills, o.GaveUp)
}

// report prints the seeds that differ or did not finish, and returns their number.
func report(outcomes []outcome, pages int, took time.Duration) (differing int) {
	const shown = 8
	silent := 0
	for _, o := range outcomes {
		if o.err == nil && len(o.differences) == 0 {
			continue
		}
		differing++
		silent += min(1, o.silent())
		fmt.Println(o.headline())
		for _, fault := range o.Faults {
			fmt.Println("  fault:", fault)
		}
		for _, d := range o.differences[:min(shown, len(o.differences))] {
			fmt.Println("  page: ", d)
		}
	}
	fmt.Printf("%d of %d seeds gave the %d records of the undisturbed crawl, in %s. %d were wrong in silence.\n",
		len(outcomes)-differing, len(outcomes), pages, took.Round(time.Second), silent)
	return differing
}
