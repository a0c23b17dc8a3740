package extract

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/selectors"
)

const site = "https://example.com"

// A listPage yields fixed matches, and notes how far it was read.
type listPage struct {
	url     string
	matches []selectors.Match
	err     error
	pulled  int
	// wanted counts the matches pulled before the reader had enough.
	wanted int
}

func pageOf(url string, hrefs ...string) *listPage {
	p := &listPage{url: url}
	for _, href := range hrefs {
		p.matches = append(p.matches, selectors.Match{Value: href, Attribute: "href", Base: url})
	}
	return p
}

func (p *listPage) URL() string { return p.url }

func (p *listPage) Matches(ctx context.Context, selector *selectors.Selector, attribute string) iter.Seq2[selectors.Match, error] {
	return p.MatchesWhile(ctx, selector, attribute, func() bool { return true })
}

func (p *listPage) MatchesWhile(_ context.Context, _ *selectors.Selector, _ string, wantsMore func() bool) iter.Seq2[selectors.Match, error] {
	return func(yield func(selectors.Match, error) bool) {
		for _, m := range p.matches {
			if p.pulled++; wantsMore() {
				p.wanted++
			}
			if !yield(m, nil) {
				return
			}
		}
		if p.err != nil {
			yield(selectors.Match{}, p.err)
		}
	}
}

// checkFates compares, in order, each kept link's URL less the site, and each dropped link's reason.
func checkFates(t *testing.T, page Page, opts Options, want string) {
	t.Helper()
	var got []string
	opts.OnDrop = func(d Drop) { got = append(got, string(d.Reason)) }
	for r, err := range All(t.Context(), page, opts) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, strings.TrimPrefix(r.URL, site))
	}
	if strings.Join(got, " ") != want {
		t.Errorf("\n got %s\nwant %s", strings.Join(got, " "), want)
	}
}

func TestBadLinksCostOnlyThemselves(t *testing.T) {
	page := pageOf(site, "http://[bad", "MAILTO:a@example.com", "javascript:void(0)", " \n", "/ok")
	checkFates(t, page, Options{}, "invalid scheme scheme empty /ok")
	var written []string
	if _, err := Links(t.Context(), page, Options{OnDrop: func(d Drop) { written = append(written, d.Request.URL) }}); err != nil {
		t.Fatal(err)
	}
	if written[1] != "MAILTO:a@example.com" {
		t.Errorf("got %q", written)
	}
}

func TestBases(t *testing.T) {
	page := pageOf(site+"/x/", "a", "b", "c", "d", site+"/e")
	page.matches[1].Base, page.matches[2].Base, page.matches[3].Base = site+"/v2/", "", "http://[bad"
	checkFates(t, page, Options{}, "/x/a /v2/b /x/c /x/d /e")
	checkFates(t, page, Options{BaseURL: "http://m.test"}, "http://m.test/a http://m.test/b http://m.test/c http://m.test/d /e")

	saved := pageOf("", "a", "http://m.test/")
	checkFates(t, saved, Options{Strategy: filters.SameOrigin}, "invalid http://m.test/")
	checkFates(t, saved, Options{BaseURL: site}, "/a strategy")
}

func TestQueryIsInThePagesEncoding(t *testing.T) {
	for label, want := range map[string]string{
		"":             "%C3%A9%E8%A1%A8",
		"UTF-16LE":     "%C3%A9%E8%A1%A8",
		"windows-1252": "%E9%26%2334920%3B",
		"Shift_JIS":    `%26%23233%3B%95\`,
	} {
		page := pageOf(site, "/é?é表#é?")
		page.matches[0].Encoding = label
		checkFates(t, page, Options{}, "/%C3%A9?"+want+"#%C3%A9?")
	}
}

func TestSrcsetGivesEachCandidate(t *testing.T) {
	page := &listPage{url: site, matches: []selectors.Match{{Attribute: "srcset", Value: "a 1x, b c, d 2x"}, {Attribute: "srcset"}}}
	checkFates(t, page, Options{}, "/a invalid /d empty")
}

func TestScopeOrder(t *testing.T) {
	include, _ := filters.Parse("/p/")
	exclude, _ := filters.Parse("old")
	var asked []string
	opts := Options{
		Strategy: filters.SameDomain, Include: []filters.Pattern{include}, Exclude: []filters.Pattern{exclude},
		Filter: &filters.CombinedFilter{
			Domain: filters.URLFilter{SkipExtensions: []string{"pdf"}},
			URL:    filters.Func(func(url string) bool { asked = append(asked, url); return len(asked) > 1 }),
		},
	}
	page := pageOf(site, "//other.test/a.pdf", "/a.pdf", "/old", "/p/old", "/p/1", "/p/1")
	checkFates(t, page, opts, "strategy extension include exclude filter /p/1")
	if len(asked) != 2 {
		t.Errorf("the custom filter was asked about %q", asked)
	}
}

func TestDuplicatesThenLimit(t *testing.T) {
	page := pageOf(site, "/a?x&y", "/a?y&x&utm_source=n#top", "#/", "#", "#top", "/c", "/c")
	checkFates(t, page, Options{Limit: 3}, "/a?x&y duplicate /#/ /# duplicate limit duplicate")
	checkFates(t, pageOf(site, "#a", "#b", "#a"), Options{KeepFragments: true}, "/#a /#b duplicate")
}

func TestReadsNoMoreThanItNeeds(t *testing.T) {
	for wantPulled, onDrop := range map[int]func(Drop){2: nil, 4: func(Drop) {}} {
		page := pageOf(site, "/1", "/2", "/3", "/4")
		got, err := Links(t.Context(), page, Options{Limit: 2, OnDrop: onDrop})
		if err != nil || len(got) != 2 || page.pulled != wantPulled || page.wanted != 2 {
			t.Errorf("%d links, %v; pulled %d, of which %d before the limit", len(got), err, page.pulled, page.wanted)
		}
	}
	page := pageOf(site, "/1", "/2")
	for _, err := range All(t.Context(), page, Options{}) {
		if err != nil {
			t.Fatal(err)
		}
		break
	}
	if page.pulled != 1 {
		t.Errorf("pulled %d", page.pulled)
	}
}

func TestErrorsEndTheCall(t *testing.T) {
	page := pageOf(site, "/1")
	page.err = errors.New("tab crashed")
	if _, err := Links(t.Context(), page, Options{}); !errors.Is(err, page.err) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Links(ctx, page, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestValidate(t *testing.T) {
	for want, opts := range map[string]Options{
		"limit -1":      {Limit: -1},
		"same-hostname": {Strategy: "same"},
		"base URL":      {BaseURL: "example.com"},
		"user data":     {UserData: json.RawMessage("{a")},
		"chan":          {UserData: make(chan int)},
	} {
		if err := opts.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSelectorCacheIsBounded(t *testing.T) {
	cache := selectorCache{bySource: map[string]*selectors.Selector{}}
	for i := range 2 * maxCachedSelectors {
		source := fmt.Sprintf("a.c%d", i)
		first, err := cache.get(source)
		if again, _ := cache.get(source); err != nil || again != first || len(cache.bySource) > maxCachedSelectors {
			t.Fatalf("%s: %v, with %d cached", source, err, len(cache.bySource))
		}
	}
}
