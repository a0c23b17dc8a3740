// Command cluster measures how a crawl's rate grows with its workers, on a loopback site that is bound by latency.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"time"

	"github.com/yoink-browser/yoink/bench/workspace"
	"github.com/yoink-browser/yoink/internal/testpg"
)

const (
	linksPerPage = 20
	latency      = 200 * time.Millisecond
	concurrency  = "8"
)

var pages int

func main() {
	flag.IntVar(&pages, "pages", 1200, "the number of pages on the site")
	flag.Parse()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	err := compare(ctx)
	cancel()
	if err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context) error {
	checkout, err := workspace.Find(ctx)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "cluster")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary, err := checkout.BuildCommand(ctx, dir)
	if err != nil {
		return err
	}
	database, err := testpg.Start()
	if err != nil {
		return err
	}
	defer database.Close()
	site := httptest.NewServer(http.HandlerFunc(servePage))
	defer site.Close()

	rates := map[int]float64{}
	for _, workers := range []int{1, 4} {
		url, err := database.Create()
		if err != nil {
			return err
		}
		if rates[workers], err = measure(ctx, binary, site.URL, url, workers); err != nil {
			return err
		}
		fmt.Printf("%d working: %.1f pages a second, %.2f times one\n", workers, rates[workers], rates[workers]/rates[1])
	}
	return nil
}

func servePage(w http.ResponseWriter, r *http.Request) {
	var number int
	if _, err := fmt.Sscanf(r.URL.Path, "/%d", &number); err != nil {
		http.NotFound(w, r)
		return
	}
	time.Sleep(latency)
	for i := 1; i <= linksPerPage; i++ {
		_, _ = fmt.Fprintf(w, `<a href="/%d">next</a>`, (number*linksPerPage+i)%pages)
	}
}

// measure times the crawl command, which is itself one of the workers, from its start to its exit.
func measure(ctx context.Context, binary, site, database string, workers int) (float64, error) {
	command := func(args ...string) *exec.Cmd {
		c := exec.CommandContext(ctx, binary, append(args, "-q", "-c", concurrency, "--checkpoint", database)...)
		c.Stderr = os.Stderr
		return c
	}
	var others []*exec.Cmd
	for range workers - 1 {
		worker := command("worker")
		if err := worker.Start(); err != nil {
			return 0, err
		}
		others = append(others, worker)
	}
	began := time.Now()
	if err := command("crawl", site+"/0", "-n", "0").Run(); err != nil {
		return 0, err
	}
	took := time.Since(began)
	var done int
	err := testpg.Query(database, "SELECT done - failed FROM yoink.crawl", &done)
	for _, worker := range others {
		err = errors.Join(err, worker.Wait())
	}
	return float64(done) / took.Seconds(), err
}
