package main

import (
	"testing"
	"time"
)

// The benchmark's long run, cut down to one seed for each store.
func TestLongRecordsSurviveFaultsAndKills(t *testing.T) {
	if err := run(t.Context(), options{seeds: 2, first: 1, parallel: 2, products: 20, longest: 3 * time.Second, store: "both", dir: t.TempDir(), timeout: 5 * time.Minute}); err != nil {
		t.Error(err)
	}
}
