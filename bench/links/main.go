// Command links measures check on the shops: how many of four planted faults it finds, beside lychee, and its rate beside crawl's.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/bench/plant"
	"github.com/yoink-browser/yoink/bench/shop"
	"github.com/yoink-browser/yoink/bench/workspace"
)

const route = "/no-such-route"

var (
	binary   = flag.String("binary", "", "the yoink-browser `program` (default: built from this checkout)")
	lychee   = flag.String("lychee", "", "the lychee `program` (default: leave it out)")
	kinds    = flag.String("shops", "react,vue,server,next-app,next-pages,nuxt,sveltekit,angular", "the `kinds` of shop")
	products = flag.Int("products", 300, "the size of each shop")
	runs     = flag.Int("runs", 3, "the timed runs of each command, of which the median counts; 0 only counts faults")
)

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	checkout, err := workspace.Find(ctx)
	if err != nil {
		return err
	}
	if *binary == "" {
		dir, err := os.MkdirTemp("", "links")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		if *binary, err = checkout.BuildCommand(ctx, dir); err != nil {
			return err
		}
	}
	fmt.Println("| Shop | `check` finds | lychee finds | `crawl` s | `check` s | Share of the rate |\n|---|---|---|---|---|---|")
	for name := range strings.SplitSeq(*kinds, ",") {
		if err := measure(ctx, checkout, shop.Kind(name)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func measure(ctx context.Context, checkout workspace.Workspace, kind shop.Kind) error {
	folder, err := shop.Build(ctx, checkout, kind, *products)
	if err != nil {
		return err
	}
	site, err := shop.Start(kind, folder, *products)
	if err != nil {
		return err
	}
	defer site.Close()
	faulty := httptest.NewServer(plant.Faults(site.Handler(), route, kind == shop.React || kind == shop.Vue || kind == shop.Angular))
	defer faulty.Close()
	ours, theirs := score(faulty.URL, foundByCheck(faulty.URL)), "–"
	if *lychee != "" {
		found, err := foundByLychee(faulty.URL, site)
		if err != nil {
			return err
		}
		theirs = score(faulty.URL, found)
	}
	times, err := medianTimes([]string{"crawl", "-n", "0", site.URL}, []string{"check", "--no-external", site.URL})
	if err != nil {
		return err
	}
	fmt.Printf("| %s | %s | %s | %s |\n", kind, ours, theirs, times)
	return nil
}

func score(origin string, found []string) string {
	slices.Sort(found)
	found = slices.Compact(found)
	others := slices.DeleteFunc(slices.Clone(found), func(url string) bool {
		return slices.Contains([]string{route, plant.Anchor, plant.Image, plant.File}, strings.TrimPrefix(url, origin))
	})
	return fmt.Sprintf("%d of 4, %d false", len(found)-len(others), len(others))
}

func foundByCheck(origin string) (urls []string) {
	lines, _ := exec.Command(*binary, "check", "--no-external", origin).Output() // it exits 1 with what it finds
	for line := range bytes.Lines(lines) {
		var problem struct{ URL string }
		if json.Unmarshal(line, &problem) == nil {
			urls = append(urls, problem.URL)
		}
	}
	return urls
}

// foundByLychee gives lychee every page, since it does not crawl, and keeps it to the shop's own address.
func foundByLychee(origin string, site *shop.Shop) (urls []string, err error) {
	args := []string{"--no-progress", "--format", "json", "--include-fragments", "--max-retries", "0", "--exclude", ".*", "--include", "^" + origin + "/", "--"}
	for url := range site.Pages {
		args = append(args, origin+"/"+strings.TrimPrefix(url, site.URL))
	}
	printed, exit := exec.Command(*lychee, args...).Output()
	var report struct {
		Errors map[string][]struct{ URL string } `json:"error_map"`
	}
	if err := json.Unmarshal(printed, &report); err != nil {
		return nil, fmt.Errorf("lychee (%v) gave no report: %w", exit, err)
	}
	for _, links := range report.Errors {
		for _, link := range links {
			urls = append(urls, link.URL)
		}
	}
	return urls, nil
}

// medianTimes runs the two commands in turn. Both must succeed, so a false alarm on the sound shop is an error.
func medianTimes(crawl, check []string) (string, error) {
	if *runs == 0 {
		return "– | – | –", nil
	}
	var seconds [2][]float64
	for range *runs {
		for i, args := range [][]string{crawl, check} {
			start := time.Now()
			if printed, err := exec.Command(*binary, append(args, "-o", os.DevNull)...).CombinedOutput(); err != nil {
				return "", fmt.Errorf("%s: %w: %s", args[0], err, printed)
			}
			seconds[i] = append(seconds[i], time.Since(start).Seconds())
			slices.Sort(seconds[i])
		}
	}
	crawled, checked := seconds[0][*runs/2], seconds[1][*runs/2]
	return fmt.Sprintf("%.1f | %.1f | %.0f%%", crawled, checked, 100*crawled/checked), nil
}
