package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/bench/shop"
)

type options struct {
	suite       string
	serve       string
	shops       []shop.Kind
	contestants []contestant
	runs        int
	products    int
	binary      string
	// otherBinary is the program of the contestant yoink-other.
	otherBinary string
	chart       string
	// lists names files of URLs, with commas between.
	lists   string
	timeout time.Duration
	// peerTabs overrides the concurrency of the peers that have a fixed one.
	peerTabs int
	// extra holds more arguments for yoink-browser.
	extra []string
}

func parseOptions(args []string) (options, error) {
	var o options
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.Usage = func() {
		progress("Usage: go run ./bench [flags] [-- more arguments for yoink-browser]")
		flags.PrintDefaults()
	}
	suiteNames := slices.Sorted(maps.Keys(suites))
	kindNames, contestantNames := names(shop.Kinds, kindName), names(contestants, contestantName)
	flags.StringVar(&o.suite, "suite", "crawl", "what to measure: "+strings.Join(suiteNames, ", "))
	flags.StringVar(&o.serve, "serve", "", "only serve this `shop`, and print its URL")
	shops := flags.String("shops", strings.Join(kindNames, ","), "the shops to crawl")
	only := flags.String("only", strings.Join(contestantNames, ","), "the contestants to run")
	flags.IntVar(&o.runs, "runs", 3, "runs to take the median of; 0 only reports the saved crawls")
	flags.IntVar(&o.products, "products", 300, "the size of the shop")
	flags.StringVar(&o.binary, "binary", "", "the yoink-browser `program` (default: built from this checkout)")
	flags.StringVar(&o.otherBinary, "other", "", "another yoink-browser `program`, which runs as the contestant yoink-other")
	flags.StringVar(&o.chart, "chart", "", "write a bar chart of the crawls to this SVG `file`")
	flags.StringVar(&o.lists, "lists", "", "the `files` of URLs for the lists suite, with commas between")
	flags.DurationVar(&o.timeout, "timeout", 20*time.Minute, "the longest that one run may take")
	flags.IntVar(&o.peerTabs, "peer-tabs", 0, "the concurrency of tuned Crawlee and the Playwright loop (default: their best on two cores)")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	o.extra = flags.Args()

	var shopsErr, onlyErr error
	o.shops, shopsErr = choose("-shops", *shops, shop.Kinds, kindName)
	o.contestants, onlyErr = choose("-only", *only, contestants, contestantName)
	problems := []error{shopsErr, onlyErr, checkChoice("-suite", o.suite, suiteNames)}
	if o.otherBinary == "" {
		if *only != flags.Lookup("only").DefValue && slices.Contains(names(o.contestants, contestantName), yoinkOther.name) {
			problems = append(problems, errors.New("-only yoink-other: name its program with -other"))
		}
		o.contestants = slices.DeleteFunc(o.contestants, func(c contestant) bool { return c.name == yoinkOther.name })
	}
	if o.serve != "" {
		problems = append(problems, checkChoice("-serve", o.serve, kindNames))
	}
	if o.runs < 0 || o.runs == 0 && o.suite != "crawl" {
		problems = append(problems, fmt.Errorf("-runs %d: the %s suite needs at least one run", o.runs, o.suite))
	}
	if o.chart != "" && o.suite != "crawl" {
		problems = append(problems, errors.New("-chart: only the crawl suite has a chart"))
	}
	return o, errors.Join(problems...)
}

func kindName(k shop.Kind) string        { return string(k) }
func contestantName(c contestant) string { return c.name }

func names[T any](items []T, name func(T) string) []string {
	var all []string
	for _, item := range items {
		all = append(all, name(item))
	}
	return all
}

// choose returns the items that a comma-separated list names.
func choose[T any](flagName, list string, items []T, name func(T) string) ([]T, error) {
	valid := names(items, name)
	var chosen []T
	for wanted := range strings.SplitSeq(list, ",") {
		if err := checkChoice(flagName, wanted, valid); err != nil {
			return nil, err
		}
		chosen = append(chosen, items[slices.Index(valid, wanted)])
	}
	return chosen, nil
}

func checkChoice(flagName, value string, valid []string) error {
	if slices.Contains(valid, value) {
		return nil
	}
	return fmt.Errorf("%s %q: choose from %s", flagName, value, strings.Join(valid, ", "))
}
