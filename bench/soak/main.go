//go:build linux

// Command soak runs one long crawl of a loopback site, and checks its records, its memory and what it leaves behind.
//
//	go run ./bench/soak          20,000 rendered pages, one in a hundred bad, with the browser killed every minute
//	go run ./bench/soak -plain   a million pages without scripts
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/yoink-browser/yoink/bench/workspace"
)

type options struct {
	plain            bool
	pages            int
	killEvery, limit time.Duration
	binary           string
}

func main() {
	var o options
	flag.BoolVar(&o.plain, "plain", false, "crawl pages without scripts, and kill nothing")
	flag.IntVar(&o.pages, "pages", 0, "the size of the site (default 20,000, or a million with -plain)")
	flag.DurationVar(&o.killEvery, "kill-every", time.Minute, "how often to kill the browser")
	flag.DurationVar(&o.limit, "limit", 2*time.Hour, "stop the crawl and fail after this long")
	flag.StringVar(&o.binary, "binary", "", "the yoink-browser to run (default one built from this checkout)")
	flag.Parse()
	if o.plain {
		o.pages = cmp.Or(o.pages, 1_000_000)
	}
	o.pages = cmp.Or(o.pages, 20_000)
	if err := soak(o); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func soak(o options) (err error) {
	if o.pages < 100 || o.killEvery <= 0 {
		return errors.New("-pages must be at least 100, and -kill-every above zero")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeoutCause(ctx, o.limit, fmt.Errorf("the crawl did not end within -limit %v", o.limit))
	defer cancel()
	dir, err := os.MkdirTemp("", "soak")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if o.binary == "" {
		checkout, err := workspace.Find(ctx)
		if err != nil {
			return err
		}
		if o.binary, err = checkout.BuildCommand(ctx, dir); err != nil {
			return err
		}
	}
	r := &run{options: o, site: site{o.pages, o.plain}, times: make([]int, o.pages), failures: map[string]int{}}
	server := httptest.NewServer(r.site)
	defer server.Close()
	return errors.Join(r.crawl(ctx, server.URL+"/p/0", filepath.Join(dir, "tmp")), r.report())
}
