package markdown

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/selectors"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func convert(t testing.TB, page, content, without string) string {
	parse := func(source string) *selectors.Selector {
		if source == "" {
			return nil
		}
		return must(selectors.Parse(source))
	}
	doc := must(selectors.ParseHTML(strings.NewReader(page), "https://e.test/guide/a", "text/html; charset=utf-8"))
	result, err := FromDocument(t.Context(), doc, doc.URL(), parse(content), parse(without))
	return must(result.Text, err)
}

func TestElements(t *testing.T) {
	const code = "```go\nif a {\n\tb()\n\n}\n```"
	for name, c := range map[string][2]string{
		"link": {`<base href=/b/><a href="x (1)">a [b]</a> <a href="javascript:go()">c</a>`,
			`[a \[b\]](https://e.test/b/x%20%281%29) c`},
		"lazy image": {`<img src="data:," data-src=/i.png alt="a]"><img src=/t.gif width=1>`, `![a\]](https://e.test/i.png)`},
		"not image":  {`Go!<a href=/x>x</a>`, `Go\![x](https://e.test/x)`},
		"card":       {`<a href=/p><h3>Pot</h3><p>$5</p></a>`, "### [Pot](https://e.test/p)\n\n$5"},
		"permalink":  {`<h2>Use<a href=#use>¶</a></h2><h2><a href=#b>B</a></h2>`, "## Use\n\n## B"},
		"sharp":      {`<h2>C#</h2>`, "## C#"},
		"list":       {`<ol start=3><li>a<li>b</ol>`, "3. a\n4. b"},
		"run-on":     {`<span>Kettle</span><span>$5</span> <b>W</b><span>ord</span>`, "Kettle $5 **W**ord"},
		"table": {`<table><tr><th>a<th>b<tr><td rowspan=2><p>x|y<p>z<td><code>p|q</code><tr><td>2</table>`,
			"| a | b |\n| --- | --- |\n| x\\|y<br>z | `p\\|q` |\n| x\\|y<br>z | 2 |"},
		"names and values": {`<table><tr><td>Title:<td colspan=3>Leak<tr><td>State:<td>Open<td>Type:<td>Fault</table>`,
			"|  |  |  |  |\n| --- | --- | --- | --- |\n| Title: | Leak |  |  |\n| State: | Open | Type: | Fault |"},
		"bare language": {`<pre class="code python">a</pre><pre class="code wide">b</pre>`, "```python\na\n```\n\n```\nb\n```"},
		"scripts": {`10<sup>6</sup> e<sup>x+1</sup> 1<sup>st</sup> H<sub>2</sub>O 10<sub>2</sub> a<sup><a href=/n>1</a></sup>`,
			"10^6 e^(x+1) 1st H2O 10_2 a[1](https://e.test/n)"},
		"more scripts": {`10<sup>−</sup><sup><i>3</i></sup> x<sup>a</sup> x<sub>i</sub> log<sub>2</sub>8 in 2015.<sup>2</sup> $19.<sup>99</sup>
			1<sup>1</sup>/<sub>2</sub> 10<span style="vertical-align: super">4</span>`, `10^−3 x^a x_i log\_(2)8 in 2015.^2 $19.99 1 1/2 10^4`},
		"letters": {`<ol type=a start=2><li><p>b</ol><ol style="list-style: upper-roman"><li value=4>d</ol>`, "- b. b\n\n- IV. d"},
		"values": {`<p>Take <select><option>1<option selected>2</select> cups, <q>hot</q>. <input value=x><p><input readonly value="go get">` +
			`<input readonly type=password value=no><p><video controls><source src=/v.mp4></video>`,
			"Take 2 cups, “hot”.\n\n`go get`\n\n[v.mp4](https://e.test/v.mp4)"},
		"operator": {`<a href=/o#and><code>&&</code></a> <a href=/o#or>??</a><a href=/guide/a#b>#</a>`,
			"[`&&`](https://e.test/o#and) [??](https://e.test/o#or)"},
		"icon cells": {`<table><tr><th>a<th>b<th>c<tr><td><svg aria-label=Yes></svg><td><b><i class=sr-only>No</i></b><td>x<i class=sr-only>y</i><svg aria-label=z></svg></table>`, "| a | b | c |\n| --- | --- | --- |\n| Yes | ***No*** | x |"},
		"layout":     {`<table><tr><td><h1>a</h1><td>b</table>`, "# a\n\nb"},
		"formula": {`<span class=katex><math><mi>x</mi><annotation>x^2</annotation></math><span aria-hidden=true>x2</span></span>`,
			"$x^2$"},
		"inline code": {"<code>a<b>*</b> &lt;i&gt;</code> snake_case", "`a* <i>` snake_case"},
		"controls":    {"a\x1b[2Jb\u202e", `a\[2Jb`},
		"fence":       {"<pre>```\n&lt;a&gt;\n\n\n\nb</pre>", "````\n```\n<a>\n\n\n\nb\n````"},
		"shiki": {`<div class=language-go><button class=copy></button><span class=lang>go</span><pre><code><span class=line>if a {</span>` +
			"\n<span class=line>\tb()</span>\n<span class=line></span>\n<span class=line>}</span></code></pre></div>", code},
		"prism lines": {"<pre class='prism-code language-go'><code><span class=token-line>if a {<br></span><span class=token-line>\tb()<br></span>" +
			"<span class=token-line><br></span><span class=token-line>}<br></span></code><button>Copy</button></pre>", code},
		"line per div": {"<pre data-language=go><div><span class=line-number>1</span>if a {</div><div><div>\tb()</div></div><div></div><div>}</div></pre>", code},
		"gutter table": {"<div class=highlight-go><table><tr><td class=linenos><pre>1\n2</pre><td><pre>if a {\n\tb()\n\n}\n</pre></table></div>", code},
		"highlight.js": {"<pre><code class='hljs language-go'><table class=hljs-ln><tr><td class=hljs-ln-numbers>1<td class=hljs-ln-code>if a {" +
			"<tr><td><td>\tb()<tr><td><td><tr><td><td>}</table></code></pre>", code},
		"hidden": {`<style>.a,#b{display:none}.a.on{display:block}@media print{p{display:none}}</style><p class=a>1<p id=b>2<p hidden>3<p style="clip:rect(0 0 0 0)">3` +
			`<p style="display: none">4<p class=sr-only>5<p class="a on">6<p class="hidden md:block">7<p data-yoink-hidden>8`,
			"6\n\n7\n\n8"},
		"linked sign": {`<p>prompts (<a href=/g#dots>…</a>) differ`, "prompts ([…](https://e.test/g#dots)) differ"},
		"cjk":         {`前<b>「湯」</b>を <ruby>緑<rp>(</rp><rt>りょく</rt></ruby>`, "前<strong>「湯」</strong>を 緑(りょく)"},
		"nesting": {`<ol><li>a<ul><li>b<li><p>c<p>d</ul><li value=7><blockquote>e</blockquote></ol>`,
			"1. a\n   - b\n   - c\n\n     d\n7. > e"},
		"struck": {`<style>.a{text-decoration:line-through}</style><div class=a><p>$9<p>$8</div>$5`, "~~$9~~\n\n~~$8~~\n\n$5"},
		"mathml": {`<math><msubsup><mo>∑</mo><mi>i</mi><mi>n</mi></msubsup><mfrac><mi>α</mi><msqrt><mn>2</mn></msqrt></mfrac><mi>π</mi><mi>r</mi></math>`,
			`$\sum_{i}^{n}\frac{\alpha}{\sqrt{2}}\pi r$`},
		"raw TeX": {`\(a_1 &lt;b\) costs $5 or $6_0, $x^2$ <code>\(c\)</code> \[y*z\]`,
			"$a_1 < b$ costs $5 or $6_0, $x^2$ `\\(c\\)`\n\n$$y*z$$"},
		"diagram":  {"<div class=mermaid>graph TD\n  A --> B</div>", "```mermaid\ngraph TD\n  A --> B\n```"},
		"fallback": {`<img data-src=/a.png><noscript><img src=/a.png></noscript>`, "![](https://e.test/a.png)"},
		"key rows": {`<table><tr><th>a<td><i class="fa fa-check"></i><tr><th>b<td><i class="fa fa-times"></i></table>`,
			"|  |  |\n| --- | --- |\n| a | ✓ |\n| b | ✗ |"},
		"source view": {"<table class=language-go><tr><td data-line-number=1><td class=blob-code>if a {<tr><td>2<td class=blob-code>\tb()" +
			"<tr><td>3<td class=blob-code><tr><td>4<td class=blob-code>}</table>", code},
		"edit link": {`<h2>A <span>[<a href="/w?action=edit">edit</a>]</span></h2><p>You can <a href=/edit>edit</a> it`,
			"## A\n\nYou can [edit](https://e.test/edit) it"},
		"unfolds": {`<div role=tabpanel hidden>a</div><details><summary>b</summary>c</details><button aria-controls=d></button><p id=d hidden>d`, "a\n\nb\n\nc\n\nd"},
		"streamed": {`<p>a</p><!--$?--><template id="B:0"></template>Loading<!--/$--><p>c</p><div hidden id="S:0"><p>b</p></div>`,
			"a\n\nb\n\nc"},
	} {
		if got := convert(t, "<body>"+c[0], "body", ""); got != c[1] {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c[1])
		}
	}
}

func TestShadowRootsAndFramesAreReadInOrder(t *testing.T) {
	got := convert(t, `<div><template shadowrootmode=open><p>a</p><slot name=x></slot><slot></slot><slot name=y>d</slot></template>`+
		`<p>c</p><p slot=x>b</p><p slot=z>unassigned</p></div><iframe srcdoc="<p>e"></iframe>`, "", "")
	if got != "a\n\nb\n\nc\n\nd\n\ne" {
		t.Errorf("got %q", got)
	}
}

func TestChosenParts(t *testing.T) {
	const page = `<nav><ul><li>a<li>b <i>ad</i></ul></nav><p hidden>c<p>d`
	for content, want := range map[string]string{"li": "- a\n- b", "nav, ul": "- a\n- b", "p >> nth=0": "c", "table": ""} {
		if got := convert(t, page, content, "text=ad"); got != want {
			t.Errorf("%s: got %q, want %q", content, got, want)
		}
	}
}

func TestRenderedPageIsReadByItsMarks(t *testing.T) {
	root := must(html.Parse(strings.NewReader(`<p class=hidden>a<p data-yoink-hidden>x<p data-yoink-without>x<p data-yoink-overlay>x</p>` +
		`<div data-yoink-content data-yoink-base=https://f.test/><a href=b>b</a></div>`)))
	for chosen, want := range map[bool]string{false: "a\n\n[b](https://f.test/b)", true: "[b](https://f.test/b)"} {
		if got := must(Convert(t.Context(), root, Options{Rendered: true, Chosen: chosen})); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

var prose = strings.Repeat("Green tea is steeped for two minutes in water that has been left to cool. ", 6)

// In each page, KEEP marks the content and DROP what surrounds it.
func TestMainContent(t *testing.T) {
	const frame = `<title>Tea</title><header><h1><a href=/>DROP</a></h1></header><nav>DROP</nav>` +
		`<div style=position:fixed>DROP</div><div class=cookieNotice>DROP</div>BODY<footer>DROP</footer>`
	for kind, body := range map[string]string{
		"article": `<h1>Tea KEEP</h1><div><p>KEEP ¶<p>¶<div class=share-bar><a href=/s>DROP</a></div><ul><li><a href=/1>KEEP</a></ul><p>¶ KEEP</p>` +
			`<figure><img src=a.png><figcaption>KEEP</figcaption></figure></div><div id=comments><p>DROP ¶<p>¶<p>¶<p>¶</div>`,
		"docs": `<div class=with-sidebar><aside>DROP ¶</aside><div><h1>KEEP</h1><p>KEEP, in a short introduction to all that follows it.</p>` +
			`<section id=cookies><h2>Cookies KEEP</h2><p>¶<p>¶<p>¶</section><section><h2 id=a class=belowStickyNavbar>KEEP</h2><pre>KEEP</pre><ul><li><a href=/b>KEEP</a></ul></section></div></div>`,
		"listing": `<main><h1>KEEP</h1>` + strings.Repeat(`<div class=card><a href=/p>KEEP kettle</a><p>$5 KEEP</p><button>DROP</button></div>`, 9) + `</main>`,
		"forum":   `<h1>KEEP</h1><p>KEEP: how long?</p>` + strings.Repeat(`<div class=comment><b class=author>KEEP</b><p>¶</div>`, 4),
		"product": `<main><h1>KEEP</h1><p>$5 KEEP<p>¶<table><tr><th>Size<td>KEEP</table><div class=related-products>DROP</div></main>`,
		"api":     `<main><h1>KEEP</h1><p>¶<h2>KEEP</h2><div class=tsd-signature>KEEP(port: number)</div><p>¶<p>¶<div class=signature>DROP</div></main>`,
		"table": `<main><h1>KEEP</h1><p>¶<table><tr><th class=sort>KEEP<th><button>KEEP</button><th class=share>KEEP` +
			`<tr><td class=comments>KEEP<td><span class=tags>KEEP</span><td class=share>KEEP</table></main>`,
		"names": `<main><h1>KEEP</h1><p>¶<div class=cookie-dough><p>KEEP ¶</div><p>On <span class=date>KEEP</span>.<p>¶` +
			`<div id=related-work><h2>KEEP work</h2><p>¶</div><div class=author-bio><p>DROP ¶</div></main>`,
		"introduced": `<main><h1>KEEP</h1><div><p>¶<p>¶</div><div><ul>` + strings.Repeat(`<li><a href=/p>KEEP</a>`, 9) +
			`</ul></div></main>`,
		"turners": `<table><tr><td><a href=/a>Prev</a><th>DROP<td><a href=/b>Next</a></table><h1>KEEP</h1><p>KEEP: see <a rel=next href=/b>KEEP</a>.`,
		"forms": `<main><h1>KEEP</h1><p>¶<form><table><tr><th>KEEP<tr><td>KEEP</table><button>DROP</button></form><form><p>$5 KEEP</p></form>` +
			`<form><ul>` + strings.Repeat(`<li><input type=checkbox><a href=/m>KEEP</a>`, 3) + `</ul></form><p>¶<form><p>DROP <input></form></main>`,
		"nothing to click": `<main><h1>KEEP</h1><p>¶<p>¶<table><tr><th>KEEP<tfoot class=footer><tr><td>KEEP</table>` +
			`<ul class=menu><li>KEEP soup of the day, $4<li>KEEP bread and butter, $2</ul><ul class=menu><li><a href=/>DROP</a></ul></main>`,
		"no prose": `<main><div><div>KEEP today</div></div><div><a href=/a>KEEP</a><a href=/b>KEEP</a></div><h2>KEEP</h2></main>`,
		"flat sections": `<main><h1>KEEP</h1><div class=level1><p>KEEP ¶</div><h2>KEEP</h2><div class=level2><ul>` +
			strings.Repeat(`<li><a href=/p>KEEP, a page of the manual</a>`, 7) + `</ul></div><h2>KEEP</h2><div class=level2><p>KEEP</div></main>`,
		"bylines": `<h1>KEEP</h1><p>KEEP: how long?</p>` + strings.Repeat(`<article class=comment-body><footer class=comment-meta>`+
			`<div class=comment-author>KEEP</div><time>KEEP</time></footer><p>¶</article>`, 4),
		"short":   `<p>KEEP</p>`,
		"waiting": `<div style=display:none><p>KEEP ¶ ¶</p></div>`,
	} {
		got := convert(t, strings.Replace(frame, "BODY", strings.ReplaceAll(body, "¶", prose), 1), "", "")
		if strings.Contains(got, "DROP") || strings.Count(got, "KEEP") != strings.Count(body, "KEEP") {
			t.Errorf("%s: got\n%s", kind, got)
		}
	}
}

func TestAShortPageLosesItsNamedFrame(t *testing.T) {
	got := convert(t, `<div><div class=header>Teas</div><div class=tabs><a href=/a>Home</a> <a href=/b>Wiki</a></div>`+
		`<div class=content>Closed today.</div><div class=footer>This page was made by a program that has a long name</div></div>`, "", "")
	if got != "Closed today." {
		t.Errorf("got %q", got)
	}
}

func TestAnAgeCountsByItsTooltip(t *testing.T) {
	dated := func(text string) string {
		page := `<p>Changed <span title="2031-05-04 10:00:00 +0000">` + text + `</span>`
		doc := must(selectors.ParseHTML(strings.NewReader(page), "https://e.test/", "text/html"))
		return must(FromDocument(t.Context(), doc, doc.URL(), nil, nil)).Dated
	}
	if dated("10 min.") != dated("3 days") || dated("10 files") == dated("3 files") {
		t.Errorf("got %q and %q", dated("10 min."), dated("10 files"))
	}
}

func TestTextStaysText(t *testing.T) {
	pieces := append(strings.Fields("* _ ` ~ # - + = | : > < ! [ ] ( ) \\ & 1. 2) a é <b> &amp; --- ``` [a](b)"), " ", " ", "\n")
	wrappers := []string{"<p>%</p>", "<h2>%</h2>", "<ul><li>%</ul>", "<blockquote>%</blockquote>", "<p>%<br>%</p>",
		"<p><span>%</span>%</p>",
		"<table><tr><th>%<th>x%</table>", "<a href=/x>x%</a>"}
	reader, random := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough)), rand.New(rand.NewPCG(1, 2))
	letters := func(page string) string {
		return strings.Join(strings.Fields(element.Text(must(html.Parse(strings.NewReader(page))))), "")
	}
	failures := 0
	for range 4000 {
		page := wrappers[random.IntN(len(wrappers))]
		for strings.Contains(page, "%") {
			text := ""
			for range 1 + random.IntN(5) {
				text += pieces[random.IntN(len(pieces))]
			}
			page = strings.Replace(page, "%", html.EscapeString(text), 1)
		}
		written := convert(t, page, "body", "")
		var back strings.Builder
		if err := reader.Convert([]byte(written), &back); err != nil || letters(back.String()) != letters(page) {
			t.Errorf("%q became %q, which reads as %q", page, written, &back)
			if failures++; failures == 8 {
				return
			}
		}
	}
}

func TestTagSoupIsConvertedAndLeftAsItWas(t *testing.T) {
	tags := strings.Split(`h1,h2,p,div,main,article,header,nav,a href=/x,pre,code,table,tr,td rowspan=2,th,caption,ul,li,b,img src=i,br,`+
		`figcaption,noscript,slot,template shadowrootmode=open,div hidden,div class=comment,span class=line,button,math,input,details`,
		",")
	random := rand.New(rand.NewPCG(7, 8))
	for range 1000 {
		var page, before, after strings.Builder
		for range 30 {
			tag := tags[random.IntN(len(tags))]
			page.WriteString([]string{"<" + tag + ">", "<" + tag + ">", "</" + tag + ">", "tea", prose}[random.IntN(5)])
		}
		root := must(html.Parse(strings.NewReader(page.String())))
		_ = html.Render(&before, root)
		for _, opts := range []Options{{}, {Rendered: true}, {Chosen: true, Content: []*html.Node{root.FirstChild}}} {
			must(Convert(t.Context(), root, opts))
		}
		if _ = html.Render(&after, root); after.String() != before.String() {
			t.Fatalf("the tree of %q was changed", &page)
		}
	}
}

func BenchmarkConvert(b *testing.B) {
	page := "<nav>" + strings.Repeat("<a href=/a>Menu</a>", 300) + "</nav><main>" +
		strings.Repeat("<h2>Tea</h2><p>"+prose+"<a href=b>b</a>", 50)
	for b.Loop() {
		convert(b, page, "", "")
	}
}
