//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/bench/workspace"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestACrawlKilledTwentyTimesLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	const size = 600
	pages := Pages{}
	for i := range size {
		page := fmt.Sprintf("<title>%d</title>", i) + Links(fmt.Sprint("/", (i+1)%size), fmt.Sprint("/", i*7%size), fmt.Sprint("/gone", i%5))
		pages[fmt.Sprint("/", i)] = After(2*time.Millisecond, page)
	}
	site := New(t, pages)
	digest := func(lines string) (pages []string) {
		for _, r := range parseRecords(t, lines) {
			pages = append(pages, fmt.Sprintln(r.URL, r.StatusCode, r.Title, r.Links))
		}
		return pages
	}
	want := digest(call(t, "crawl", site.URL+"/0").want(t, 0).stdout)

	dir := t.TempDir()
	output := filepath.Join(dir, "pages.jsonl")
	args := []string{"crawl", site.URL + "/0", "--checkpoint", filepath.Join(dir, "job.db"), "--resume", "-o", output}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		moment := len(site.Hits("")) + random.IntN(20)
		command := subprocess(t, args...)
		must(t, command.Start())
		await(t, "requests", func() bool { return len(site.Hits("")) >= moment })
		time.Sleep(time.Duration(random.IntN(10_000)) * time.Microsecond)
		must(t, command.Process.Kill())
		_ = command.Wait() // it was killed
	}
	call(t, args...).want(t, 0)
	if got := digest(readFile(t, output)); len(got) != size+5 || !slices.Equal(got, want) {
		t.Errorf("the %d pages differ from the %d of an unbroken run", len(got), len(want))
	}
}

func TestASignalStopsACrawlCleanly(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/slow"), "/slow": Never})
	temporary := t.TempDir()
	command := subprocess(t, "crawl", site.URL, "--render", "always", "--checkpoint", filepath.Join(t.TempDir(), "job.db"), "-f", "urls")
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr, command.Env = &stdout, &stderr, append(command.Env, "TMPDIR="+temporary)
	must(t, command.Start())
	await(t, "the second page", func() bool { return len(site.Hits("/slow")) > 0 })
	must(t, command.Process.Signal(syscall.SIGTERM))
	_ = command.Wait() // the status is checked below
	ending{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}.want(t, 143, "--resume").wantLines(t, site.URL+"/")
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("temporary files remain: %v", left)
	}
}

func TestAClosedPipeEndsAnEndlessCrawl(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"*": By(func(*http.Request) any { return Links(fmt.Sprint("/", rand.Int())) })})
	reader, writer, err := os.Pipe()
	must(t, err)
	defer writer.Close()
	must(t, reader.Close())
	command := subprocess(t, "crawl", site.URL, "-n", "0")
	command.Stdout = writer
	_ = command.Run() // the status is checked below
	ending{status: command.ProcessState.ExitCode()}.want(t, 141)
}

func TestALostBrowserSpendsNoRetries(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			program, err := workspace.Browser()
			must(t, err)
			pidFile := filepath.Join(t.TempDir(), "pid")
			wrapper := WriteFile(t, "browser", fmt.Sprintf("#!/bin/sh\necho $$ >'%s'\nexec '%s' \"$@\"\n", pidFile, program))
			must(t, os.Chmod(wrapper, 0o700))
			strike := sync.OnceFunc(func() {
				text, _ := os.ReadFile(pidFile) // Atoi fails if this has
				// The whole group, since the program may be a script that starts the browser.
				if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err != nil || syscall.Kill(-pid, signal) != nil {
					t.Errorf("the browser %q could not be signalled", text)
				}
			})
			site := New(t, Pages{"/": Links("/a"), "/b": "end", "/a": By(func(*http.Request) any { strike(); return App("", `link("/b")`) })})
			call(t, "crawl", site.URL, "--browser", wrapper, "--render", "always", "--retries", "0", "--timeout", "8s", "-f", "urls").
				want(t, 0, " 0 failed").wantLines(t, site.URL+"/", site.URL+"/a", site.URL+"/b")
		})
	}
}

func TestASignalEndsARunWhoseOutputNobodyReads(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": strings.Repeat("word ", 200_000)})
	reader, writer, err := os.Pipe()
	must(t, err)
	defer reader.Close()
	command := subprocess(t, "crawl", site.URL)
	command.Stdout = writer
	must(t, command.Start())
	must(t, writer.Close())
	// The record is larger than a pipe holds, so its write is now stuck.
	_, err = reader.Read(make([]byte, 1))
	must(t, err)
	must(t, command.Process.Signal(syscall.SIGTERM))
	_ = command.Wait() // the status is checked below
	ending{status: command.ProcessState.ExitCode()}.want(t, 143)
}
