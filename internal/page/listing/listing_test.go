package listing

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/internal/page/markdown"
	"github.com/yoink-browser/yoink/selectors"
)

const base = "https://shop.test/"

func pageOf(t testing.TB, middle string) (*selectors.Document, markdown.Tree) {
	t.Helper()
	var menu string
	for i := range 30 {
		menu += fmt.Sprintf("<li><a href=/menu/%d>Department number %[1]d</a>", i)
	}
	markup := "<!doctype html><nav><ul>" + menu + "</ul></nav><h1>Teas</h1>" + middle + "<div class=site-footer><ul>" + menu + "</ul></div>"
	doc, err := selectors.ParseHTML(strings.NewReader(markup), base, "text/html; charset=utf-8")
	if err != nil {
		t.Fatal(err)
	}
	return doc, markdown.Tree{Root: doc.Root(), Base: base}
}

func read(t *testing.T, middle string) string {
	t.Helper()
	_, tree := pageOf(t, middle)
	items, _ := Find(tree)
	list := &List{MayBeFlat: true}
	rows := list.Read(tree, items)
	text := strings.Join(list.Columns(), "|")
	for _, row := range rows {
		text += "\n"
		for _, name := range list.Columns() {
			value, _ := row.Cells[name].(string)
			text += strings.TrimPrefix(value, base) + "|"
		}
	}
	return text
}

func numbered(n int, format string) (text string) {
	for i := range n {
		text += fmt.Sprintf(format, i)
	}
	return text
}

func TestTheJobOfAFlatListReadsItsSiblings(t *testing.T) {
	doc, tree := pageOf(t, "<div>"+numbered(3, "<h3><a href=/%d>Tea number %[1]d</a></h3><p class=summary>Leaf %[1]d<p><b>$%[1]d</b></p>")+"</div>")
	items, each := Find(tree)
	list := &List{MayBeFlat: true}
	list.Read(tree, items)
	set, err := fields.Compile(map[string]fields.Field{"rows": {Selector: each, All: true, Fields: list.Fields()}})
	if err != nil {
		t.Fatal(err)
	}
	got, err := set.Read(t.Context(), doc, nil)
	want := "[" + strings.TrimSpace(numbered(3, "map[price:$%d summary:Leaf %[1]d title:Tea number %[1]d url:"+base+"%[1]d] ")) + "]"
	if fmt.Sprint(got.Data["rows"]) != want || err != nil {
		t.Errorf("got %v, %v by %v", got.Data, err, list.Fields())
	}
}

func TestAListGoesOnFromATableToCards(t *testing.T) {
	list := &List{MayBeFlat: true}
	for _, middle := range []string{
		"<table><tr><th>Tea<th>Price" + numbered(4, "<tr><td>Tea number %d<td>$%[1]d") + "</table>",
		"<ul>" + numbered(4, "<li><h3><a href=/%d>Tea number %[1]d</a></h3><p>$%[1]d") + "</ul>",
	} {
		_, tree := pageOf(t, middle)
		items, _ := Find(tree)
		if rows := list.Read(tree, items); len(rows) != 4 {
			t.Errorf("%s gave %v", middle, rows)
		}
	}
}

func TestLists(t *testing.T) {
	paragraph := "<p>" + strings.Repeat("A sentence about the brewing of tea. ", 8)
	teasers := "<div><div><a href=/a><h3>Also this</h3></a></div><div><a href=/b><h3>And this</h3></a></div><div><a href=/c><h3>Or this</h3></a></div></div>"
	for name, c := range map[string][2]string{
		"an article": {strings.Repeat(paragraph, 6) + "<ul><li>One<li>Two<li>Three</ul>" + teasers, ""},
		"sections":   {strings.Repeat("<section><h2>Part</h2>"+paragraph+paragraph+paragraph+"<a href=/more>source</a></section>", 5), ""},
		"an article that says so, above cards": {
			`<meta property=article:published_time content=2026>` + strings.Repeat(paragraph, 6) +
				numbered(8, "<div class=card><a href=/%d><img src=/%[1]d.jpg><h3>Tea %[1]d</h3></a><b>$%[1]d</b></div>"), "",
		},
		"terms and their definitions": {
			"<dl>" + numbered(3, "<dt><a href=/%d>Tea number %[1]d</a><dd>Leaf %[1]d, strong and malty") + "</dl>",
			"title|url|text\n" + strings.TrimSpace(numbered(3, "Tea number %d|%[1]d|Leaf %[1]d, strong and malty|\n")),
		},
		"items in two rows each": {
			"<table>" + numbered(3, "<tr class=story><td><a href=/%d>The story of tea number %[1]d</a><tr><td><span class=score>%[1]d points</span>") +
				"<tr><td><a href=/on>More</a></table>",
			"title|url|score\n" + strings.TrimSpace(numbered(3, "The story of tea number %d|%[1]d|%[1]d points|\n")),
		},
		"a pager among the cards": {
			"<div>" + numbered(3, "<div class=cell><a href=/%d><h3>Tea number %[1]d</h3></a></div>") + "<div class=cell><b>1</b> 2 3</div></div>",
			"title|url\n" + strings.TrimSpace(numbered(3, "Tea number %d|%[1]d|\n")),
		},
		"spans": {
			`<table><thead><tr><th rowspan=2>Tea<th colspan=2>Price<tr><th>50 g<th>1 kg<tbody>
			<tr><td><a href=/a>Assam</a><td colspan=2>ask<tr><td>Bancha<td rowspan=0>3<td>40<tr><td>Sencha<td>60</table>`,
			"Tea|Price 50 g|Price 1 kg|url\nAssam|ask|ask|a|\nBancha|3|40||\nSencha|3|60||",
		},
		"a grid in rows, with a sale": {
			`<div class=row><div class=col><a href=/a>Assam tea</a><span>$4</span></div><div class=col><a href=/b>Bancha tea</a><del>$9</del><ins>$5</ins></div></div>
			<div class=row><div class=col><a href=/c>Ceylon tea</a><span>$6</span><button>Buy</button></div><div class=col hidden><a href=/d>Template</a></div></div>`,
			"title|url|price|regular_price\nAssam tea|a|$4||\nBancha tea|b|$5|$9|\nCeylon tea|c|$6||",
		},
	} {
		if got := read(t, c[0]); got != c[1] {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c[1])
		}
	}
}

// Each part of a card lands in its own column, whichever others the card lacks, and the job reads the same.
func TestCardsLineUpAndTheirJobAgrees(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		var cards string
		var want []map[string]any
		for i := range 4 + random.IntN(8) {
			cells := map[string]any{"title": fmt.Sprint("Tea number ", i), "url": fmt.Sprint(base, i)}
			optional := func(name, value, markup string) string {
				if random.IntN(4) == 0 && i > 0 {
					return ""
				}
				cells[name] = value
				return fmt.Sprintf(markup, value)
			}
			cards += fmt.Sprintf("<li class='card post-%d'>", i) +
				optional("image", fmt.Sprint(base, i, ".jpg"), fmt.Sprintf("<a href=/%d><img src=%%s></a>", i)) +
				optional("badge", "New", "<span class=badge>%s</span>") + fmt.Sprintf("<h3><a href=/%d>%s</a></h3>", i, cells["title"]) +
				optional("price", fmt.Sprint(i, ",50 €"), "<span>%s</span>") + optional("date", fmt.Sprint("2026-05-1", i%10), "<time datetime=%s>May</time>")
			want = append(want, cells)
		}
		doc, tree := pageOf(t, "<ul>"+cards+"</ul>")
		items, each := Find(tree)
		list := new(List)
		rows := list.Read(tree, items)
		set, err := fields.Compile(map[string]fields.Field{"rows": {Selector: each, All: true, Fields: list.Fields()}})
		if err != nil || len(rows) != len(want) {
			t.Fatalf("seed %d: %d rows of %d: %v", seed, len(rows), len(want), err)
		}
		byJob, err := set.Read(t.Context(), doc, nil)
		if err != nil {
			t.Fatal(err)
		}
		for i, row := range rows {
			again := byJob.Data["rows"].([]any)[i].(map[string]any)
			maps.DeleteFunc(again, func(_ string, value any) bool { return value == nil })
			if !maps.Equal(row.Cells, want[i]) || !maps.Equal(again, want[i]) {
				t.Fatalf("seed %d: got %v, by the job %v %v, want %v", seed, row.Cells, list.Fields(), again, want[i])
			}
		}
	}
}

func BenchmarkAPageOfCards(b *testing.B) {
	card := `<div class=card><a href=/%d><img src=/%[1]d.jpg></a><div><h3><a href=/%[1]d>Tea %[1]d</a></h3><p>Strong and malty<span>$%[1]d</span></div></div>`
	var cards string
	for i := range 100 {
		cards += fmt.Sprintf(card, i)
	}
	_, tree := pageOf(b, "<div>"+cards+"</div>")
	for b.Loop() {
		items, _ := Find(tree)
		new(List).Read(tree, items)
	}
}
