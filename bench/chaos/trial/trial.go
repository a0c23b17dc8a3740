// Package trial crawls a site that fails, kills and resumes the crawler, and compares its records with an undisturbed crawl's.
package trial

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/bench/chaos/faults"
)

// A Trial is one crawl, carried on until it exits 0.
type Trial struct {
	Binary string
	Site   http.Handler
	// Dir is an empty folder for the output, the log and an SQLite checkpoint.
	Dir string
	// Database is the URL of an empty PostgreSQL database. Without it, the checkpoint is in SQLite.
	Database string
	Plan     faults.Plan
	// Kills has, in rising order, the numbers of answered requests at which the crawler gets SIGKILL.
	Kills []int
}

// A Result is what came of a trial.
type Result struct {
	Records []Record
	// Faults describes what the proxy did.
	Faults []string
	// Kills and GaveUp count the runs that were killed, and those that exited 1.
	Kills, GaveUp int
}

// Kills draws the moments of some kills, for a site on which each page takes at least one request.
func Kills(seed uint64, count, pages int) []int {
	random := rand.New(rand.NewPCG(seed, 2))
	kills := make([]int, count)
	for i := range kills {
		kills[i] = 1 + random.IntN(pages*3/2)
	}
	slices.Sort(kills)
	return kills
}

// LogFile holds the standard error of every run.
func (t Trial) LogFile() string { return filepath.Join(t.Dir, "log") }

// Run resumes the crawl after each kill and each exit 1, for as long as ctx allows.
func (t Trial) Run(ctx context.Context) (result Result, err error) {
	proxy := faults.NewProxy(t.Site, t.Plan)
	server := httptest.NewServer(proxy)
	defer server.Close()
	defer func() { result.Faults = proxy.Log() }()
	log, err := os.Create(t.LogFile())
	if err != nil {
		return result, err
	}
	defer log.Close()

	output, checkpoint := filepath.Join(t.Dir, "pages.jsonl"), t.Database
	if checkpoint == "" {
		checkpoint = filepath.Join(t.Dir, "crawl.db")
	}
	for {
		cmd := exec.CommandContext(ctx, t.Binary, "crawl", server.URL+"/", "-n", "0", "--checkpoint", checkpoint, "--resume", "-o", output)
		cmd.Stderr = log
		killed, err := runUntil(cmd, func() bool { return result.Kills < len(t.Kills) && proxy.Passed() >= t.Kills[result.Kills] })
		switch {
		case ctx.Err() != nil:
			return result, fmt.Errorf("the crawl did not finish: %w", ctx.Err())
		case killed:
			result.Kills++
		case err == nil:
			result.Records, err = readRecords(output, server.URL)
			return result, err
		case cmd.ProcessState.ExitCode() == 1:
			result.GaveUp++
			time.Sleep(time.Second)
		default:
			return result, err
		}
		if _, err := fmt.Fprintf(log, "-- resuming after: %v\n", cmd.ProcessState); err != nil {
			return result, err
		}
	}
}

// runUntil runs a command, and kills it if the moment comes first.
func runUntil(cmd *exec.Cmd, due func() bool) (killed bool, err error) {
	if err := cmd.Start(); err != nil {
		return false, err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	for {
		select {
		case err := <-exited:
			return false, err
		case <-time.After(10 * time.Millisecond):
		}
		if due() && !errors.Is(cmd.Process.Kill(), os.ErrProcessDone) {
			return true, <-exited
		}
	}
}
