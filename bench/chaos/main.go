// Command chaos crawls the React shop through a proxy that fails, kills and resumes the crawler, and reports each seed whose
// records are not those of an undisturbed crawl.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

type options struct {
	seeds, first       uint64
	parallel, products int
	store, binary, dir string
	longest, timeout   time.Duration
}

func main() {
	var o options
	flag.Uint64Var(&o.seeds, "seeds", 50, "the number of seeds")
	flag.Uint64Var(&o.first, "first", 1, "the first seed")
	flag.IntVar(&o.parallel, "parallel", 8, "the seeds that run at once")
	flag.IntVar(&o.products, "products", 56, "the size of the shop")
	flag.StringVar(&o.store, "store", "both", "sqlite, postgres, or both: SQLite for odd seeds and PostgreSQL for even ones")
	flag.StringVar(&o.binary, "binary", "", "the yoink-browser `program` (default: built from this checkout)")
	flag.DurationVar(&o.longest, "longest", 30*time.Second, "the longest outage")
	flag.DurationVar(&o.timeout, "timeout", 5*time.Minute, "the longest that one seed may take")
	flag.Parse()
	if o.store != "sqlite" && o.store != "postgres" && o.store != "both" {
		exit(2, fmt.Errorf("-store %q: choose from sqlite, postgres, both", o.store))
	}
	if o.seeds < 1 || o.parallel < 1 || o.longest < time.Second {
		exit(2, fmt.Errorf("-seeds %d, -parallel %d, -longest %s: the least are 1, 1 and 1s", o.seeds, o.parallel, o.longest))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o)
	stop()
	if err != nil {
		exit(1, err)
	}
}

func exit(status int, err error) {
	fmt.Fprintln(os.Stderr, "chaos:", err)
	os.Exit(status)
}

func (o options) storeOf(seed uint64) string {
	if o.store != "both" {
		return o.store
	}
	return []string{"postgres", "sqlite"}[seed%2]
}
