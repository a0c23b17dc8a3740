package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/yoink-browser/yoink/bench/workspace"
)

var crawleeList = contestant{label: "Crawlee", script: "crawlee-list.js", tabs: 4}

// listsSuite races on fixed lists of pages, of software that is already being served.
func (b *bench) listsSuite(ctx context.Context) (string, error) {
	if b.lists == "" {
		return "", errors.New("-suite lists: name the files of URLs with -lists")
	}
	entrants := []contestant{crawleeList, yoinkAuto, yoinkFast}
	t := table{{"List", "Crawler", "Pages read", "Pages/s", "To Crawlee", "CPU s", "Peak MiB", "Rendered"}}
	files, products := strings.Split(b.lists, ","), []float64{1, 1, 1}
	for _, file := range files {
		results, err := b.raceOnList(ctx, file, entrants)
		if err != nil {
			return "", err
		}
		for i, r := range results {
			products[i] *= r.rate() / results[0].rate()
			t = append(t, []string{
				filepath.Base(file), entrants[i].label, rightCell(r), figure(r.rate(), 1), ratio(r.rate(), results[0].rate()),
				figure(r.cpuSeconds(), 1), figure(r.peakMiB(), 0), renderedCell(r),
			})
		}
	}
	for i, c := range entrants {
		t = append(t, []string{"Geometric mean", c.label, "", "", ratio(math.Pow(products[i], 1/float64(len(files))), 1), "", "", ""})
	}
	return t.String(), nil
}

func (b *bench) raceOnList(ctx context.Context, file string, entrants []contestant) ([]result, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	results := make([]result, len(entrants))
	for run := 1; run <= b.runs; run++ {
		for i, c := range entrants {
			got, err := b.readList(ctx, file, c)
			if err != nil {
				return nil, err
			}
			progress("%s, %s, run %d: %d pages in %.2f s", file, c.label, run, got.Right, got.Seconds)
			results[i].Pages, results[i].Samples = len(strings.Fields(string(text))), append(results[i].Samples, got)
		}
	}
	return results, nil
}

// readList counts a page that has a title and links, and no fault. Nothing says what these pages should hold.
func (b *bench) readList(ctx context.Context, file string, c contestant) (got sample, err error) {
	argv, err := b.yoink(ctx, append([]string{"crawl", "--urls-from", file, "--depth", "0", "-o", b.outputFile()}, c.args...)...)
	if err == nil && c.isPeer() {
		argv = []string{
			"node", b.workspace.Path(path.Join(workspace.PeersFolder, c.script)),
			"--list", file, "--output", b.outputFile(), "--browser", b.browser, "--concurrency", strconv.Itoa(c.tabs),
		}
		err = b.workspace.Install(ctx, workspace.PeersFolder)
	}
	if err != nil {
		return got, err
	}
	used, err := b.measure(ctx, argv)
	if err != nil {
		return got, fmt.Errorf("%s: %w", file, err)
	}
	lines, err := readLines(b.outputFile())
	got = sample{Seconds: used.Wall.Seconds(), CPUSeconds: used.CPU.Seconds(), PeakMiB: mebibytes(used.PeakMemory), Rendered: map[string]int{}}
	for _, l := range lines {
		if l.Title == "" || len(l.Links) == 0 || l.Error != "" || l.Incomplete {
			continue
		}
		got.Right++
		if l.Rendered != "" {
			got.Rendered[l.Rendered]++
		}
	}
	return got, err
}
