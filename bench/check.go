package main

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"os/exec"
	"slices"
	"strconv"

	"github.com/yoink-browser/yoink/bench/shop"
)

// checkSuite holds the records of auto and fast to what each shop knows of itself, on an idle and on a busy machine.
func (b *bench) checkSuite(ctx context.Context) (string, error) {
	t := table{{"Shop", "Crawler", "CPU hogs", "Wrong records", "Rare page", "Requests a page", "Rendered"}}
	failed := 0
	for _, kind := range b.shops {
		rows, wrong, err := b.checkShop(ctx, kind)
		if err != nil {
			return "", err
		}
		t, failed = append(t, rows...), failed+wrong
	}
	if failed > 0 {
		return "", fmt.Errorf("%d records were wrong or missing\n%s", failed, t)
	}
	return t.String(), nil
}

func (b *bench) checkShop(ctx context.Context, kind shop.Kind) (rows table, wrong int, err error) {
	s, err := b.startShop(ctx, kind, b.products)
	if err != nil {
		return nil, 0, err
	}
	defer s.Close()
	for _, hogs := range []int{0, 2} {
		for _, c := range slices.Repeat([]contestant{yoinkAuto, yoinkFast}, b.runs) {
			got, lines, err := b.crawlBesideHogs(ctx, s, c, hogs)
			if err != nil {
				return nil, 0, err
			}
			faults := faultsIn(lines, s.Pages)
			progress("%s, %s, %d hogs: %d wrong records", kind, c.label, hogs, len(faults))
			for _, fault := range faults[:min(len(faults), 5)] {
				progress("  %s", fault)
			}
			wrong += len(faults)
			r := result{Pages: len(s.Pages), Samples: []sample{got}}
			rows = append(rows, []string{
				shopLabels[kind], c.label, strconv.Itoa(hogs), strconv.Itoa(len(faults)), rareCell(s, lines), figure(r.requestsPerPage(), 1), renderedCell(r),
			})
		}
	}
	return rows, wrong, nil
}

func (b *bench) crawlBesideHogs(ctx context.Context, s *shop.Shop, c contestant, hogs int) (sample, []line, error) {
	for range hogs {
		hog := exec.CommandContext(ctx, "node", "-e", "for (;;);")
		if err := hog.Start(); err != nil {
			return sample{}, nil, err
		}
		defer func() {
			_ = hog.Process.Kill()
			_ = hog.Wait() // It reports the kill.
		}()
	}
	return b.crawl(ctx, s, c)
}

// faultsIn describes each record that is wrong, repeated or missing.
func faultsIn(lines []line, pages map[string]shop.Page) []string {
	var faults []string
	unseen := maps.Clone(pages)
	for _, l := range lines {
		page, expected := unseen[l.URL]
		delete(unseen, l.URL)
		switch {
		case !expected:
			faults = append(faults, l.URL+" is repeated, or is no page of the shop")
		case l.Status != http.StatusOK || l.Error != "" || l.Incomplete:
			faults = append(faults, fmt.Sprintf("%s (%s): status %d, error %q, incomplete %t", l.URL, l.Rendered, l.Status, l.Error, l.Incomplete))
		case !page.Matches(l.Title, l.Links):
			faults = append(faults, fmt.Sprintf("%s (%s): title %q, want %q; lacks %q; adds %q",
				l.URL, l.Rendered, l.Title, page.Title, without(page.Links, l.Links), without(l.Links, page.Links)))
		}
	}
	for _, url := range slices.Sorted(maps.Keys(unseen)) {
		faults = append(faults, url+" has no record")
	}
	return faults
}

func without(links, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(links), func(link string) bool { return slices.Contains(unwanted, link) })
}

func rareCell(s *shop.Shop, lines []line) string {
	switch {
	case s.Rare == "":
		return ""
	case slices.ContainsFunc(lines, func(l line) bool { return l.URL == s.Rare }):
		return "found"
	}
	return "lost"
}
