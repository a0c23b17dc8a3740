package content

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func parse(t *testing.T, markup string) *html.Node {
	t.Helper()
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestWhatTwoDocumentsShare(t *testing.T) {
	const bundle = `<script src=/main.js></script>`
	for name, test := range map[string]struct {
		a, b                string
		scripts, app, signs bool
	}{
		"a nonce":            {`<script nonce=1>go()</script>`, `<script nonce=2>go()</script>`, true, true, true},
		"a token":            {`<script>csrfToken="aGVsbG8gd29ybGQ="</script>`, `<script>csrfToken="Zm9vYmFyYmF6cXV4"</script>`, true, true, true},
		"a base":             {`<base href=/><script src=main.js></script>`, bundle, true, true, true},
		"a cache buster":     {`<script src=/a.js?v=1700000000></script>`, `<script src=/a.js?v=1700000001></script>`, true, true, true},
		"data for engines":   {bundle + `<script type=application/ld+json>{"a":1}</script>`, bundle, true, true, true},
		"state of one shape": {`<script>s={"id":1,"tags":["a"]}</script>` + bundle, `<script>s={"id":2,"tags":["b","c"]}</script>` + bundle, false, true, true},
		"a list that fills":  {`<script type=application/json>{"more":[]}</script>` + bundle, `<script type=application/json>{"more":[7]}</script>` + bundle, false, true, false},
		"quoted JSON":        {`<script>s=JSON.parse("{\"sale\":false}")</script>`, `<script>s=JSON.parse("{\"sale\":true}")</script>`, false, true, false},
		"a rare attribute":   {`<p data-next="">` + bundle, `<p data-next="/2">` + bundle, true, true, false},
		"a rare template":    {bundle, `<template><a href=/x></a></template>` + bundle, true, true, false},
		"a rare script":      {bundle, `<script>draw()</script>` + bundle, false, true, false},
		"another bundle":     {bundle, `<script src=/admin.js></script>`, false, false, true},
		"routes of Next": {
			`<script src=/_next/static/a.js></script><script>self.__next_f.push([1,"a"])</script>`,
			`<script src=/_next/static/b.js></script><script>self.__next_f.push([1,null])</script><script>$RC("B:0","S:0")</script>`, true, true, true,
		},
		"Next and a widget": {`<script>self.__next_f.push([1])</script>`, `<script>self.__next_f.push([1])</script>` + bundle, false, false, true},
	} {
		inspect := func(markup string) (Activity, []string) {
			activity := Inspect(parse(t, markup), "https://a.example/p/1")
			return activity, slices.Sorted(slices.Values(activity.State.Signs(func(string) bool { return false })))
		}
		a, signsOfA := inspect(test.a)
		b, signsOfB := inspect(test.b)
		if got, want := [3]bool{a.Scripts == b.Scripts, a.App == b.App, slices.Equal(signsOfA, signsOfB)}, [3]bool{test.scripts, test.app, test.signs}; got != want {
			t.Errorf("%s: the same scripts, app and signs: %v, want %v", name, got, want)
		}
	}
}

func TestAnAddressInTheStateIsFoundAfterAnyCode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{`"`, `'`, `\\`, `{`, `:`, "a", "0", "null", `"[`, " ", "é"}
	for range 2000 {
		var code strings.Builder
		for range random.IntN(12) {
			code.WriteString(pieces[random.IntN(len(pieces))])
		}
		var state State
		if state.scan("", code.String()+"\n;next='/rare'"); !slices.Contains(state.Signs(func(string) bool { return false }), "next=unlinked") {
			t.Fatalf("it is lost after %s", code.String())
		}
	}
}

func TestInlineElementsDoNotSplitWords(t *testing.T) {
	if got := Read(parse(t, `<p>Tea<wbr>pot <ins>n</ins>ew<p>1<var>0</var><br>g`)).Text; got != "Teapot new 10 g" {
		t.Errorf("text = %q", got)
	}
}

func TestNeedsDetection(t *testing.T) {
	for document, want := range map[[2]string]bool{
		{"<p>plain", ""}: false, {"<p>café", ""}: false, {"<p>caf\xe9", "text/html"}: true, {"<p>\x1b$B$*\x1b(B", ""}: true,
		{"<p>caf\xe9", "text/html; charset=latin1"}: false, {"<meta charset=windows-1252>caf\xe9", ""}: false,
		{"<meta charset=utf-8>caf\xe9", ""}: false, {"\xff\xfea\x00", ""}: false,
	} {
		if got := NeedsDetection([]byte(document[0]), document[1]); got != want {
			t.Errorf("%q: %v", document, got)
		}
	}
}
