package gather

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/internal/page/markdown"
)

func element(start string, content ...string) []string {
	return slices.Concat([]string{"<" + start}, content, []string{">"})
}

func TestAnItemIsTheSameAloneAndAmongOthers(t *testing.T) {
	specs := map[string]fields.Field{"n": {Selector: "li", All: true}}
	var lists Lists
	var read fields.Result
	for _, view := range []struct {
		values []any
		items  []string
	}{{[]any{"1"}, []string{""}}, {[]any{"1", "2"}, []string{"a", "b"}}, {[]any{"1", "2", "3"}, []string{"a", "b", "c"}}, {[]any{"3"}, []string{""}}} {
		read = fields.Result{Data: map[string]any{"n": view.values}, Items: map[string][]string{"n": view.items}}
		lists.Add(specs, read)
	}
	if got := fmt.Sprint(read.Data["n"]); got != "[1 2 3]" {
		t.Errorf("got %s", got)
	}
}

// A window moves over a list in steps that overlap, touch or add to it. Each item's price is one of two.
func TestEachItemIsKeptOnceAndInOrder(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var frames Frames
		var items Items[int]
		var view []markdown.Frame
		to := 0
		for from := 0; to < 40; from = from + random.IntN(to-from+1) {
			to = max(to, from) + 2 + random.IntN(6)
			var list, keys []string
			var values []int
			for i := from; i < to; i++ {
				name, price := element("b", fmt.Sprint("'Tea ", i)), element("i", fmt.Sprint("'$", i%2))
				list, keys, values = append(list, element("div", slices.Concat(name, price)...)...), append(keys, fmt.Sprint(i)), append(values, i)
			}
			status := element("span", fmt.Sprint("'Up to ", to))
			view = []markdown.Frame{{Tokens: element("body", slices.Concat(element("h1", "'Teas"), status, element("main", list...))...)}}
			frames.Add(view)
			items.Add(values, keys)
		}
		want := []string{"'Teas", fmt.Sprint("'Up to ", to)}
		for i := range to {
			want = append(want, fmt.Sprint("'Tea ", i), fmt.Sprint("'$", i%2))
		}
		got := slices.DeleteFunc(frames.With(view)[0].Tokens, func(token string) bool { return !strings.HasPrefix(token, "'") })
		if !slices.Equal(got, want) || len(items.All()) != to || !slices.IsSorted(items.All()) {
			t.Fatalf("seed %d: got %q and %v", seed, got, items.All())
		}
	}
}

// A row is written as link:text:price.
func TestALinkMakesTwoRowsOneOnlyWithMoreEvidence(t *testing.T) {
	for name, c := range map[string]struct{ views, want string }{
		"one author on two pages":    {"ann:x:1 bob:y:1 | cy:z:1 ann:w:1", "ann:x:1 bob:y:1 cy:z:1 ann:w:1"},
		"an author who comes again":  {"ann:x:1 bob:y:1 | ann:x:1 bob:y:1 ann:w:1", "ann:x:1 bob:y:1 ann:w:1"},
		"two authors who take turns": {"ann:x:1 bob:y:1 ann:z:1 | ann:v:1 bob:w:1", "ann:x:1 bob:y:1 ann:z:1 ann:v:1 bob:w:1"},
		"a price that comes late":    {"a:x:1 b:y: | b:y:2 c:z:3", "a:x:1 b:y:2 c:z:3"},
		"a price that changes":       {"a:x:1 b:y:2 c:z:3 | b:y:7 c:z:8 d:w:4", "a:x:1 b:y:7 c:z:8 d:w:4"},
		"a sponsor on each page":     {"s:x:1 a:y:2 | s:x:1 b:z:3", "s:x:1 a:y:2 b:z:3"},
	} {
		var items Items[map[string]any]
		for view := range strings.SplitSeq(c.views, "|") {
			var rows []map[string]any
			var keys []string
			for row := range strings.FieldsSeq(view) {
				parts := strings.Split(row, ":")
				rows, keys = append(rows, map[string]any{"url": parts[0], "text": parts[1], "price": parts[2]}), append(keys, row+"\n"+parts[0])
			}
			items.Add(rows, keys)
		}
		var got []string
		for _, row := range items.All() {
			got = append(got, fmt.Sprint(row["url"], ":", row["text"], ":", row["price"]))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
