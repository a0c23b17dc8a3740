package e2e

import (
	"maps"
	"reflect"
	"slices"
	"testing"
)

func sameSet(t *testing.T, what string, got, want []string) {
	t.Helper()
	if missing, extra := without(want, got), without(got, want); len(missing)+len(extra) > 0 {
		t.Errorf("%s:\nmissing %q\nextra   %q", what, missing, extra)
	}
}

func sameList(t *testing.T, what string, got, want []string) {
	t.Helper()
	if slices.Equal(got, want) {
		return
	}
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	const shown = 5
	t.Errorf("%s: got %d and want %d, which differ from index %d:\ngot  %q\nwant %q",
		what, len(got), len(want), at, got[at:min(at+shown, len(got))], want[at:min(at+shown, len(want))])
}

func samePages(t *testing.T, what string, got, want map[string]page) {
	t.Helper()
	sameSet(t, what, urlsOf(got), urlsOf(want))
	for _, url := range urlsOf(want) {
		if found, ok := got[url]; ok && !reflect.DeepEqual(found, want[url]) {
			t.Errorf("%s, at %s:\ngot  %+v\nwant %+v", what, url, found, want[url])
		}
	}
}

func urlsOf[T any](pages map[string]T) []string { return slices.Sorted(maps.Keys(pages)) }

func without(items, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(unwanted, item) })
}

func prefixed(prefix string, items ...string) []string {
	var all []string
	for _, item := range items {
		all = append(all, prefix+item)
	}
	return all
}
