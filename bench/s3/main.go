//go:build linux

// Command s3 measures the memory of a crawl that writes a large output to a loopback S3 server.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/yoink-browser/yoink/bench/workspace"
	"github.com/yoink-browser/yoink/internal/tests3"
)

// text makes each record a little over 100 kB.
var text = strings.Repeat("<p>"+strings.Repeat("some word ", 100)+"</p>", 100)

func main() {
	megabytes := flag.Int("mb", 2000, "the size of the output, in MB")
	flag.Parse()
	if err := measure(context.Background(), *megabytes*10); err != nil {
		log.Fatal(err)
	}
}

func measure(ctx context.Context, pages int) error {
	checkout, err := workspace.Find(ctx)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "s3")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary, err := checkout.BuildCommand(ctx, dir)
	if err != nil {
		return err
	}
	store, err := tests3.Start()
	if err != nil {
		return err
	}
	defer store.Close()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var n int
		if _, err := fmt.Sscanf(r.URL.Path, "/%d", &n); err != nil {
			http.NotFound(w, r)
			return
		}
		_, _ = fmt.Fprintf(w, `<a href="/%d">next</a><a href="/%d">next</a>%s`, (2*n+1)%pages, (2*n+2)%pages, text)
	}))
	defer site.Close()

	const key = "pages.jsonl"
	crawl := exec.CommandContext(ctx, binary, "crawl", site.URL+"/0", "-n", "0", "--strict", "-o", tests3.URL(key))
	crawl.Env, crawl.Stderr = append(os.Environ(), store.Env()...), os.Stderr
	began := time.Now()
	if err := crawl.Run(); err != nil {
		return err
	}
	took := time.Since(began)
	object, err := store.Client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: aws.String(tests3.Bucket), Key: aws.String(key)})
	if err != nil {
		return err
	}
	peak := crawl.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10
	fmt.Printf("%d MB went to S3 in %.0f s, with a peak resident size of %d MB\n", *object.ContentLength/1e6, took.Seconds(), peak/1e6)
	return nil
}
