//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/yoink-browser/yoink/bench/processes"
	"github.com/yoink-browser/yoink/internal/app/output"
)

const sampleInterval, progressInterval = time.Second, 15 * time.Second

// A run is one crawl, and what was seen of it.
type run struct {
	options
	site site
	done atomic.Int64

	// times counts each page's records.
	times []int
	// wrong describes the good pages that were misread, and failures counts how the bad ones ended.
	wrong    []string
	failures map[string]int
	// tenths has the time of the first record, and of the end of each tenth of the site.
	tenths []time.Time

	samples                  []sample
	kills                    int
	processesLeft, filesLeft int
}

type sample struct {
	done      int
	megabytes float64
}

func (r *run) crawl(ctx context.Context, start, temporary string) error {
	// Orphans become our children, so that they are measured and counted.
	if err := errors.Join(unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), os.Mkdir(temporary, 0o700)); err != nil {
		return err
	}
	args := []string{"crawl", start, "--max-pages", "0", "--quiet"}
	if !r.plain {
		args = append(args, "--render", "always", "--timeout", "3s", "--retries", "0")
	}
	command := exec.CommandContext(ctx, r.binary, args...)
	command.Env, command.Stderr = append(os.Environ(), "TMPDIR="+temporary), os.Stderr
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(syscall.SIGTERM) }, 10*time.Second
	records, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	ended := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() { r.watch(command.Process.Pid, ended) })
	err = r.read(records)
	close(ended)
	watching.Wait()
	err = errors.Join(err, records.Close(), command.Wait())
	return cmp.Or(context.Cause(ctx), errors.Join(err, r.countRemains(temporary)))
}

func (r *run) read(records io.Reader) error {
	for record, err := range output.ReadRecords(records) {
		if err != nil {
			return err
		}
		page, err := pageNumber(record.URL)
		if err != nil || page >= r.pages {
			return fmt.Errorf("%s is no page of the site", record.URL)
		}
		r.times[page]++
		if f, bad := r.site.faultOf(page); bad {
			r.failures[f.name+": "+cmp.Or(record.Error, "no error")]++
		} else if record.Error != "" || record.Title != title(page) || len(record.Links) == 0 {
			r.wrong = append(r.wrong, fmt.Sprintf("%s has the title %q, %d links and the error %q", record.URL, record.Title, len(record.Links), record.Error))
		}
		if done := int(r.done.Add(1)); done >= len(r.tenths)*r.pages/10 {
			r.tenths = append(r.tenths, time.Now())
		}
	}
	return nil
}

// watch samples memory, kills the browser and prints progress.
func (r *run) watch(crawler int, ended <-chan struct{}) {
	start, latest := time.Now(), sample{}
	samples, kills, progress := time.Tick(sampleInterval), time.Tick(r.killEvery), time.Tick(progressInterval)
	for {
		select {
		case <-ended:
			return
		case <-samples:
			latest = sample{int(r.done.Load()), processes.Megabytes(processes.Descendants(os.Getpid()))}
			r.samples = append(r.samples, latest)
		case <-kills:
			if processes.KillBrowser(crawler) {
				r.kills++
			}
		case <-progress:
			fmt.Fprintf(os.Stderr, "%v: %d of %d pages, %.0f MB, %d kills\n", time.Since(start).Round(time.Second), latest.done, r.pages, latest.megabytes, r.kills)
		}
	}
}

// countRemains gives killed processes a moment to end, and kills those that stay.
func (r *run) countRemains(temporary string) error {
	for deadline := time.Now().Add(2 * time.Second); len(processes.Descendants(os.Getpid())) > 0 && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	for _, pid := range processes.Descendants(os.Getpid()) {
		r.processesLeft++
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have just ended
	}
	files, err := os.ReadDir(temporary)
	r.filesLeft = len(files)
	return err
}
