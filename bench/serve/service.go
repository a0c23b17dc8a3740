//go:build linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/yoink-browser/yoink/bench/processes"
)

const warmUpScrapes = 5

func (t *trial) measureService(ctx context.Context) (err error) {
	binary, err := t.checkout.BuildCommand(ctx, t.dir)
	if err != nil {
		return err
	}
	server := exec.Command(binary, "serve", "--listen", "127.0.0.1:0", "--allow-private", "--data", filepath.Join(t.dir, "jobs"), "--browser", t.browser)
	messages, err := server.StderrPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Process.Signal(syscall.SIGTERM), server.Wait()) }()
	reader := bufio.NewReader(messages)
	first, _ := reader.ReadString('\n') // without it, there is no address
	api := regexp.MustCompile(`http://[\d.:]+`).FindString(first)
	if api == "" {
		return fmt.Errorf("the service did not start: %s", first)
	}
	go func() { _, _ = io.Copy(os.Stderr, reader) }()

	upTo := func(n int) func(int) bool { return func(i int) bool { return i < n } }
	if _, err := t.load(ctx, api, 1, upTo(warmUpScrapes)); err != nil {
		return err
	}
	for _, clients := range []int{1, t.clients} {
		start := time.Now()
		times, err := t.load(ctx, api, clients, upTo(t.scrapes))
		fmt.Printf("yoink-browser, %2d at once: %.1f scrapes a second, %s\n", clients, float64(len(times))/time.Since(start).Seconds(), spread(times))
		if err != nil {
			return err
		}
	}
	if t.duration == 0 {
		return nil
	}
	return t.soak(ctx, api, server.Process.Pid)
}

// soak prints the mean memory of each span between two kills.
func (t *trial) soak(ctx context.Context, api string, pid int) error {
	running, cancel := context.WithTimeout(ctx, t.duration)
	defer cancel()
	var watching sync.WaitGroup
	kills := 0
	watching.Go(func() {
		var all, own, samples float64
		for next := time.Now().Add(t.killEvery); running.Err() == nil; time.Sleep(min(5*time.Second, time.Until(next))) {
			all, own, samples = all+processes.Megabytes(append(processes.Descendants(pid), pid)), own+processes.Megabytes([]int{pid}), samples+1
			if time.Now().Before(next) {
				continue
			}
			fmt.Printf("  mean memory: %.0f MB with the browser, %.0f MB without\n", all/samples, own/samples)
			if all, own, samples, next = 0, 0, 0, next.Add(t.killEvery); processes.KillBrowser(pid) {
				kills++
			}
		}
	})
	start := time.Now()
	times, err := t.load(ctx, api, t.clients, func(int) bool { return running.Err() == nil })
	rate := float64(len(times)) / time.Since(start).Seconds()
	watching.Wait()
	fmt.Printf("%d clients for %v, with %d kills: %d scrapes, %.1f a second, %s\n", t.clients, t.duration, kills, len(times), rate, spread(times))
	if err == nil {
		fmt.Println("No page was wrong, and no answer was an error.")
	}
	return err
}

// load has each client scrape one page after another. It returns how long each took, and an error for each that was not right.
func (t *trial) load(ctx context.Context, api string, clients int, goOn func(int) bool) (times []time.Duration, err error) {
	var next atomic.Int64
	var mu sync.Mutex
	var group sync.WaitGroup
	for range clients {
		group.Go(func() {
			for i := int(next.Add(1) - 1); goOn(i) && ctx.Err() == nil; i = int(next.Add(1) - 1) {
				start := time.Now()
				failure := t.scrape(ctx, api, t.url(i))
				mu.Lock()
				times, err = append(times, time.Since(start)), errors.Join(err, failure)
				mu.Unlock()
			}
		})
	}
	group.Wait()
	return times, errors.Join(err, ctx.Err())
}

func (t *trial) scrape(ctx context.Context, api, url string) error {
	body, _ := json.Marshal(map[string]any{"url": url, "formats": []string{"markdown", "links"}}) // plain data
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, api+"/v2/scrape", bytes.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var answer struct {
		Error string
		Data  struct {
			Markdown, Warning string
			Links             []string
			Metadata          struct{ Title string }
		}
	}
	switch err, page := json.NewDecoder(response.Body).Decode(&answer), &answer.Data; {
	case err != nil || response.StatusCode != http.StatusOK:
		return errors.Join(fmt.Errorf("%s: status %d: %s", url, response.StatusCode, answer.Error), err)
	case page.Markdown == "" || !t.shop.Pages[url].Matches(page.Metadata.Title, page.Links):
		return fmt.Errorf("%s is wrong: %+v", url, *page)
	}
	return nil
}

func spread(times []time.Duration) string {
	if slices.Sort(times); len(times) == 0 {
		return "no times"
	}
	return fmt.Sprintf("median %d ms, 95th percentile %d ms", times[len(times)/2].Milliseconds(), times[len(times)*95/100].Milliseconds())
}
