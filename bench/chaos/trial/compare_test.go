package trial

import (
	"fmt"
	"maps"
	"testing"
)

func TestCompareTellsSilentDifferencesFromAdmittedOnes(t *testing.T) {
	home := Record{"url": "/", "source": "", "links": []any{"/a", "/b"}}
	a := Record{"url": "/a", "source": "/", "links": []any{"/b"}, "rendered": "load"}
	b := Record{"url": "/b", "source": "/", "links": []any{"/c"}, "depth": 1}
	c := Record{"url": "/c", "source": "/b"}
	with := func(r, changes Record) Record {
		r = maps.Clone(r)
		maps.Copy(r, changes)
		return r
	}
	for want, got := range map[string][]Record{
		"[]":                             {c, home, with(a, Record{"rendered": "in-app"}), with(b, Record{"source": "/a", "depth": 2})},
		"[/a differs in links (silent)]": {home, with(a, Record{"links": nil}), b, c},
		"[/a is repeated (silent)]":      {home, a, a, b, c},
		"[/a differs in incomplete (admitted) /c is missing (silent)]": {home, with(a, Record{"incomplete": true}), b},
		"[/b differs in error (admitted) /c is missing (admitted)]":    {home, a, with(b, Record{"error": "502"})},
		"[/c has the source /a, which does not link to it (silent)]":   {home, a, b, with(c, Record{"source": "/a"})},
	} {
		if found := fmt.Sprint(Compare(got, []Record{home, a, b, c})); found != want {
			t.Errorf("got %s, want %s", found, want)
		}
	}
}
