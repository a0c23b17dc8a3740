//go:build linux

// Command serve measures the service on the React shop: the time of a warm scrape, the rate beside a Playwright loop,
// and many clients while the browser is killed. It exits 1 if any answer is wrong or is an error.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"maps"
	"os"
	"os/signal"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/bench/shop"
	"github.com/yoink-browser/yoink/bench/workspace"
)

type options struct {
	scrapes, clients    int
	duration, killEvery time.Duration
	playwright          bool
}

// A trial is what the three measurements share.
type trial struct {
	options
	checkout     workspace.Workspace
	shop         *shop.Shop
	urls         []string
	dir, browser string
}

func main() {
	var o options
	flag.IntVar(&o.scrapes, "scrapes", 200, "the number of scrapes for the median, and for each rate")
	flag.IntVar(&o.clients, "clients", 16, "the number of clients at once")
	flag.DurationVar(&o.duration, "for", 10*time.Minute, "how long the clients go on while the browser is killed; 0 skips that")
	flag.DurationVar(&o.killEvery, "kill-every", time.Minute, "the time between kills of the browser")
	flag.BoolVar(&o.playwright, "playwright", true, "also measure the Playwright loop")
	flag.Parse()
	if o.scrapes < 1 || o.clients < 1 || o.killEvery <= 0 {
		log.Fatal("-scrapes, -clients and -kill-every must each be more than 0")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := (&trial{options: o}).run(ctx)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func (t *trial) run(ctx context.Context) (err error) {
	if t.checkout, err = workspace.Find(ctx); err != nil {
		return err
	}
	if t.browser, err = workspace.Browser(); err != nil {
		return err
	}
	const products = 300
	front, err := shop.Build(ctx, t.checkout, shop.React, products)
	if err != nil {
		return err
	}
	if t.shop, err = shop.Start(shop.React, front, products); err != nil {
		return err
	}
	defer t.shop.Close()
	t.urls = slices.Sorted(maps.Keys(t.shop.Pages))
	if t.dir, err = os.MkdirTemp("", "serve"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(t.dir)) }()
	if err := t.measureService(ctx); err != nil || !t.playwright {
		return err
	}
	return t.measurePlaywright(ctx)
}

// url steps through the shop by a prime, so that a short run too has each kind of page.
func (t *trial) url(i int) string { return t.urls[i*101%len(t.urls)] }
