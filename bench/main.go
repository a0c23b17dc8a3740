// Bench measures yoink-browser against Crawlee and Playwright on a loopback shop. README.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/yoink-browser/yoink/bench/shop"
	"github.com/yoink-browser/yoink/bench/workspace"
)

// suites maps the values of -suite to what they run. Each returns its report in Markdown.
var suites = map[string]func(*bench, context.Context) (string, error){
	"check":   (*bench).checkSuite,
	"crawl":   (*bench).crawlSuite,
	"extract": (*bench).extractSuite,
	"lists":   (*bench).listsSuite,
	"scale":   (*bench).scaleSuite,
	"tune":    (*bench).tuneSuite,
}

func main() {
	opts, err := parseOptions(os.Args[1:])
	if errors.Is(err, flag.ErrHelp) {
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	if err := run(opts); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(opts options) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	b := &bench{options: opts}
	if b.workspace, err = workspace.Find(ctx); err != nil {
		return err
	}
	if err := b.workspace.BuildApps(ctx); err != nil {
		return err
	}
	if opts.serve != "" {
		return b.serveShop(ctx)
	}
	if b.browser, err = workspace.Browser(); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	report, err := suites[opts.suite](b, ctx)
	if err != nil {
		return err
	}
	fmt.Printf("%s\n%s\n", report, b.describeMachine(ctx))
	return nil
}

func (b *bench) serveShop(ctx context.Context) error {
	s, err := b.startShop(ctx, shop.Kind(b.serve), b.products)
	if err != nil {
		return err
	}
	defer s.Close()
	fmt.Println(s.URL)
	progress("Serving %d pages until interrupted.", len(s.Pages))
	<-ctx.Done()
	return nil
}

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}
