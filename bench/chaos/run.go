package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/yoink-browser/yoink/bench/chaos/faults"
	"github.com/yoink-browser/yoink/bench/chaos/trial"
	"github.com/yoink-browser/yoink/bench/shop"
	"github.com/yoink-browser/yoink/bench/workspace"
	"github.com/yoink-browser/yoink/internal/testpg"
)

// A campaign holds what the seeds share.
type campaign struct {
	options
	shop        *shop.Shop
	postgres    *testpg.Server
	undisturbed []trial.Record
}

func run(ctx context.Context, o options) error {
	w, err := workspace.Find(ctx)
	if err != nil {
		return err
	}
	// The folder stays until the next run, for the logs and records of the seeds that differ.
	o.dir = cmp.Or(o.dir, w.Path(".cache/chaos"))
	c := &campaign{options: o}
	if err := errors.Join(os.RemoveAll(c.dir), os.MkdirAll(c.dir, 0o755)); err != nil {
		return err
	}
	if c.binary == "" {
		if c.binary, err = w.BuildCommand(ctx, c.dir); err != nil {
			return err
		}
	}
	folder, err := shop.Build(ctx, w, shop.React, o.products)
	if err != nil {
		return err
	}
	if c.shop, err = shop.Start(shop.React, folder, o.products); err != nil {
		return err
	}
	defer c.shop.Close()
	if o.store != "sqlite" {
		if c.postgres, err = testpg.Start(); err != nil {
			return err
		}
		defer c.postgres.Close()
	}
	calm, err := c.crawl(ctx, "undisturbed", trial.Trial{})
	if err != nil {
		return fmt.Errorf("the undisturbed crawl: %w", err)
	}
	if c.undisturbed = calm.Records; len(calm.Records) != len(c.shop.Pages) {
		return fmt.Errorf("the undisturbed crawl has %d records for %d pages", len(calm.Records), len(c.shop.Pages))
	}
	return c.trySeeds(ctx)
}

func (c *campaign) trySeeds(ctx context.Context) error {
	began := time.Now()
	outcomes := make([]outcome, c.seeds)
	var group errgroup.Group
	group.SetLimit(c.parallel)
	for i := range c.seeds {
		group.Go(func() error {
			if ctx.Err() == nil {
				outcomes[i] = c.try(ctx, c.first+i)
				fmt.Fprintln(os.Stderr, outcomes[i].headline())
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if differing := report(outcomes, len(c.undisturbed), time.Since(began)); differing > 0 {
		return fmt.Errorf("%d seeds differ; their logs and records are in %s", differing, c.dir)
	}
	return nil
}

func (c *campaign) try(ctx context.Context, seed uint64) outcome {
	pages := len(c.undisturbed)
	o := outcome{seed: seed, store: c.storeOf(seed)}
	t := trial.Trial{Plan: faults.NewPlan(seed, pages, c.longest), Kills: trial.Kills(seed, 1+int(seed/2%2), pages)}
	if o.store == "postgres" {
		if t.Database, o.err = c.postgres.Create(); o.err != nil {
			return o
		}
	}
	began := time.Now()
	if o.Result, o.err = c.crawl(ctx, strconv.FormatUint(seed, 10), t); o.err == nil {
		o.differences = trial.Compare(o.Records, c.undisturbed)
	}
	o.took = time.Since(began)
	return o
}

func (c *campaign) crawl(ctx context.Context, name string, t trial.Trial) (trial.Result, error) {
	t.Binary, t.Site, t.Dir = c.binary, c.shop.Handler(), filepath.Join(c.dir, name)
	if err := os.Mkdir(t.Dir, 0o755); err != nil {
		return trial.Result{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	return t.Run(ctx)
}
