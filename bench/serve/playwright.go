//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/yoink-browser/yoink/bench/workspace"
)

// measurePlaywright also tries 4 at once, so that too many contexts for the cores don't count against it.
func (t *trial) measurePlaywright(ctx context.Context) error {
	if err := t.checkout.Install(ctx, workspace.PeersFolder); err != nil {
		return err
	}
	var urls strings.Builder
	for i := range t.scrapes {
		fmt.Fprintln(&urls, t.url(i))
	}
	for i, clients := range []int{1, 4, t.clients} {
		output := filepath.Join(t.dir, fmt.Sprintf("playwright-%d.jsonl", i))
		loop := exec.CommandContext(ctx, "node", t.checkout.Path(workspace.PeersFolder+"/playwright-contexts.js"), "--url", t.shop.URL,
			"--output", output, "--browser", t.browser, "--ready", t.shop.Kind.ReadySelector(), "--concurrency", strconv.Itoa(clients))
		loop.Stdin, loop.Stderr = strings.NewReader(urls.String()), os.Stderr
		printed, err := loop.Output()
		if err != nil {
			return fmt.Errorf("the Playwright loop: %w", err)
		}
		seconds, err := strconv.ParseFloat(string(bytes.TrimSpace(printed)), 64)
		if err != nil {
			return err
		}
		wrong, err := t.countWrong(output)
		if err != nil {
			return err
		}
		fmt.Printf("Playwright,    %2d at once: %.1f scrapes a second, %d wrong\n", clients, float64(t.scrapes)/seconds, wrong)
	}
	return nil
}

func (t *trial) countWrong(output string) (wrong int, err error) {
	lines, err := os.ReadFile(output)
	for line := range bytes.Lines(lines) {
		var page struct {
			URL, Title string
			Links      []string
		}
		if json.Unmarshal(line, &page) != nil || !t.shop.Pages[page.URL].Matches(page.Title, page.Links) {
			wrong++
		}
	}
	return wrong, err
}
