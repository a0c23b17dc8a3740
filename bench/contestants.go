package main

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"strconv"

	"github.com/yoink-browser/yoink/bench/shop"
	"github.com/yoink-browser/yoink/bench/workspace"
)

// A contestant is one way to crawl a shop.
type contestant struct {
	name  string
	label string
	// script is a peer's file in bench/peers. It is empty for yoink-browser.
	script string
	args   []string
	// tabs is a peer's fixed concurrency: the fastest on two cores, as -suite tune finds it.
	tabs int
}

var (
	yoinkAuto      = contestant{name: "yoink", label: "yoink-browser"}
	yoinkFast      = contestant{name: "yoink-fast", label: "yoink-browser --render fast", args: []string{"--render", "fast"}}
	yoinkAlways    = contestant{name: "yoink-always", label: "yoink-browser --render always", args: []string{"--render", "always"}}
	yoinkOther     = contestant{name: "yoink-other", label: "yoink-browser, another build"}
	crawleeTuned   = contestant{name: "crawlee-tuned", label: "Crawlee, tuned", script: "crawlee-tuned.js", tabs: 4}
	playwrightLoop = contestant{name: "playwright", label: "Playwright loop", script: "playwright-loop.js", tabs: 4}
)

var contestants = []contestant{
	yoinkAuto,
	yoinkFast,
	yoinkAlways,
	yoinkOther,
	playwrightLoop,
	crawleeTuned,
	{name: "crawlee-idle", label: "Crawlee, networkidle", script: "crawlee-default.js", args: []string{"--networkidle"}},
	{name: "crawlee", label: "Crawlee, quick start", script: "crawlee-default.js"},
}

func (c contestant) isPeer() bool { return c.script != "" }

// commandLine installs or builds the contestant, and returns the command with which it crawls the shop.
func (b *bench) commandLine(ctx context.Context, c contestant, s *shop.Shop) ([]string, error) {
	crawl := append([]string{"crawl", s.URL, "-n", "0", "-o", b.outputFile()}, c.args...)
	if c.name == yoinkOther.name {
		return append([]string{b.otherBinary}, crawl...), nil
	}
	if !c.isPeer() {
		return b.yoink(ctx, crawl...)
	}
	return append([]string{
		"node", b.workspace.Path(path.Join(workspace.PeersFolder, c.script)),
		"--url", s.URL, "--output", b.outputFile(), "--browser", b.browser,
		"--ready", s.Kind.ReadySelector(), "--concurrency", strconv.Itoa(cmp.Or(b.peerTabs, c.tabs)),
	}, c.args...), b.workspace.Install(ctx, workspace.PeersFolder)
}

// overrides returns the arguments that make the contestant differ from its label.
func (b *bench) overrides(c contestant) []string {
	switch {
	case c.name == yoinkOther.name:
		return []string{filepath.Base(b.otherBinary)}
	case !c.isPeer():
		return b.extra
	case c.tabs > 0 && b.peerTabs > 0:
		return []string{"-peer-tabs", strconv.Itoa(b.peerTabs)}
	}
	return nil
}
