// Command network measures what the address guard and an archive cost a crawl, and how fast a replay is. It runs on Linux.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"net/netip"
	"path/filepath"
	"slices"
	"time"

	"github.com/prometheus/procfs"

	"github.com/yoink-browser/yoink/bench/shop"
	"github.com/yoink-browser/yoink/bench/workspace"
	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/engine/chrome"
	"github.com/yoink-browser/yoink/internal/scratch"
	"github.com/yoink-browser/yoink/internal/web/egress"
)

var ways = []string{"direct", "guarded", "archive", "replay"}

func main() {
	products, runs := flag.Int("products", 150, "the size of the React shop"), flag.Int("runs", 3, "runs to take the median of")
	flag.Parse()
	if err := run(context.Background(), *products, *runs); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, products, runs int) error {
	checkout, err := workspace.Find(ctx)
	if err != nil {
		return err
	}
	if err := checkout.BuildApps(ctx); err != nil {
		return err
	}
	site, err := shop.Start(shop.React, checkout.App(shop.React.App()), products)
	if err != nil {
		return err
	}
	defer site.Close()
	dir, err := scratch.New()
	if err != nil {
		return err
	}
	defer dir.Remove()
	rates, costs := map[string][]float64{}, map[string][]float64{}
	for _, way := range slices.Repeat(ways, runs) {
		began, busy := time.Now(), busySeconds()
		if err := crawlShop(ctx, site, way, filepath.Join(dir.Path, "shop.wacz")); err != nil {
			return fmt.Errorf("%s: %w", way, err)
		}
		rates[way], costs[way] = append(rates[way], float64(len(site.Pages))/time.Since(began).Seconds()), append(costs[way], busySeconds()-busy)
	}
	for _, way := range ways {
		fmt.Printf("%-8s %5.1f pages/s %5.1f CPU s\n", way, median(rates[way]), median(costs[way]))
	}
	return nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// busySeconds is the whole machine's, so that it has every process of the browser.
func busySeconds() float64 {
	fs, _ := procfs.NewDefaultFS() // without it, there is no figure
	stat, _ := fs.Stat()
	return stat.CPUTotal.User + stat.CPUTotal.System + stat.CPUTotal.SoftIRQ
}

func crawlShop(ctx context.Context, site *shop.Shop, way, archive string) error {
	b, err := browser.New(ctx, browser.Options{Lazy: true})
	if err != nil {
		return err
	}
	defer b.Close()
	opts := crawl.Options{StartURLs: []string{site.URL}}
	opts.Load.Browser.Shared = b
	switch way {
	case "guarded":
		// The shop counts as public, so each of its connections is judged.
		(*chrome.Browser)(b).Config().Identity.Egress.Rules = egress.Rules{Untrusted: true, IsPublic: func(netip.AddrPort) bool { return true }}
	case "archive":
		opts.Archive = archive
	case "replay":
		opts.Load.Replay = []string{archive}
	}
	crawler, err := crawl.New(ctx, opts)
	if err != nil {
		return err
	}
	right := 0
	err = crawler.Run(ctx, func(record *crawl.Record) error {
		if site.Pages[record.URL].Matches(record.Title, record.Links) {
			right++
		}
		return nil
	})
	if err == nil && right != len(site.Pages) {
		err = fmt.Errorf("%d of %d pages are right", right, len(site.Pages))
	}
	return cmp.Or(err, crawler.Close())
}
