package markdown

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// An author writes random content, in which each word is numbered.
type author struct {
	*rand.Rand
	words int
}

func (a *author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *author) repeat(most int, part func() string) (all string) {
	for range 1 + a.IntN(most) {
		all += part()
	}
	return all
}

func (a *author) word() string {
	a.words++
	return fmt.Sprintf(a.pick("w%dw", " w%dw ", "「w%dw」", "w%dw. ", "(w%dw)", "w%dw|", "w%dw!"), a.words)
}

func (a *author) inline(depth int, inLink bool) string {
	return a.repeat(3, func() string {
		switch tag := a.pick("", "", "b", "i", "del", "code", "time", "span class=share", "a", "br"); {
		case depth == 0 || tag == "" || tag == "a" && inLink:
			return a.word()
		case tag == "br":
			return a.word() + "<br>" + a.word()
		case tag == "code": // with line breaks it would be a block
			return "<code>" + strings.ReplaceAll(a.inline(depth-1, inLink), "<br>", "") + "</code>"
		case tag == "a":
			return fmt.Sprintf("<a href=/%d>%s</a>", a.words, a.inline(depth-1, true))
		default:
			return "<" + tag + ">" + a.word() + a.inline(depth-1, inLink) + "</" + strings.Fields(tag)[0] + ">"
		}
	})
}

func (a *author) block(depth int) string {
	inner := func() string { return a.repeat(2, func() string { return a.block(depth - 1) }) }
	switch tag := a.pick("p", "h3", "pre", "ul", "ol", "blockquote", "table"); {
	case depth == 0 || tag == "p":
		return "<p>so " + a.inline(3, false) + "</p>"
	case tag == "h3":
		return "<h3>so " + a.inline(1, false) + "</h3><p>" + a.word() + "</p>"
	case tag == "pre":
		return "<pre>" + a.word() + "\n\n  " + a.word() + "</pre>"
	case tag == "blockquote":
		return "<blockquote>" + inner() + "</blockquote>"
	case tag == "table":
		return "<table><tr><th>" + a.word() + "<th>" + a.word() +
			a.repeat(2, func() string { return "<tr><td>so " + a.inline(1, false) + "<td>" + inner() }) + "</table>"
	default:
		return "<" + tag + ">" + a.repeat(3, func() string { return "<li>" + a.pick("", "so ") + inner() }) + "</" + tag + ">"
	}
}

var numberedWord = regexp.MustCompile(`w\d+w|[*~\x60\[\]\\]`)

// facts lists each word and stray sign of a page, with its link, its emphasis and the cells that it is in.
func facts(n *html.Node, around string) (found []string) {
	switch n.DataAtom {
	case atom.A:
		around += " link" + strings.TrimPrefix(element.Attr(n, "href"), "https://e.test")
	case atom.Td, atom.Th:
		around += fmt.Sprint(" column", slices.Index(element.ChildElements(n.Parent), n))
	case atom.Code:
		around += " code"
	default:
		if emphasis[n.DataAtom] != "" && !strings.Contains(around, "code") {
			around += " " + emphasis[n.DataAtom]
		}
	}
	if n.Type == html.TextNode {
		marks := slices.Compact(slices.Sorted(strings.FieldsSeq(strings.ReplaceAll(around, "code", ""))))
		for _, word := range numberedWord.FindAllString(n.Data, -1) {
			found = append(found, fmt.Sprint(word, marks))
		}
	}
	for child := range n.ChildNodes() {
		found = append(found, facts(child, around)...)
	}
	return found
}

func TestEveryWordLinkAndCellComesBackFromTheMarkdown(t *testing.T) {
	reader := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough),
		goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	failures := 0
	for seed := uint64(0); seed < 1500 && failures < 3; seed++ {
		a := &author{Rand: rand.New(rand.NewPCG(seed, 3))}
		content := a.block(int(seed % 4))
		written := convert(t, "<nav>w0w</nav><main><h1>Tea</h1><p>"+prose+"</p>"+content+"<p>"+prose+"</p></main>", "", "")
		var back strings.Builder
		if err := reader.Convert([]byte(written), &back); err != nil {
			t.Fatal(err)
		}
		got, want := facts(must(html.Parse(strings.NewReader(back.String()))), ""), facts(must(html.Parse(strings.NewReader(content))), "")
		if !slices.Equal(got, want) {
			failures++
			at := 0
			for at < min(len(got), len(want)) && got[at] == want[at] {
				at++
			}
			t.Errorf("seed %d: got %q, want %q in\n%s", seed, got[at:min(at+2, len(got))], want[at:min(at+2, len(want))], written)
		}
	}
}

func TestTheMarkdownGrowsNoFasterThanThePage(t *testing.T) {
	for name, page := range map[string]string{
		"quotes": strings.Repeat("<blockquote>", 500) + strings.Repeat("<p>A line of the reply.</p>", 2000),
		"lists":  strings.Repeat("<ul><li>", 250) + strings.Repeat("<p>A line of the reply.</p>", 2000),
		"spans":  "<table><tr><th>a<th rowspan=2000 colspan=1000>" + prose + strings.Repeat("<tr><td>b<td>c", 2000),
	} {
		if got := convert(t, page, "body", ""); len(got) > 4*len(page) || len(got) < len(page)/4 {
			t.Errorf("%s: %d bytes became %d", name, len(page), len(got))
		}
	}
}

func TestAConversionEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Convert(ctx, must(html.Parse(strings.NewReader(prose))), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v", err)
	}
}
