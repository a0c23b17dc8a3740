package markdown

import (
	"strings"
	"sync"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

var sharedConverter = sync.OnceValue(func() *converter.Converter {
	c := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled), converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false), commonmark.WithHorizontalRule("---")),
		strikethrough.NewStrikethroughPlugin(),
	))
	c.Register.RendererFor("table", converter.TagTypeBlock, renderTable, converter.PriorityEarly)
	for _, tag := range []string{"tr", "td", "th", "caption"} {
		c.Register.TagType(tag, converter.TagTypeBlock, converter.PriorityEarly)
	}
	for _, tag := range []string{"h1", "h2", "h3", "h4", "h5", "h6"} {
		c.Register.RendererFor(tag, converter.TagTypeBlock, renderHeading, converter.PriorityEarly)
	}
	c.Register.RendererFor("a", converter.TagTypeInline, renderLink, converter.PriorityEarly)
	c.Register.RendererFor("img", converter.TagTypeInline, renderImage, converter.PriorityEarly)
	// The base plugin would write < and > as entities. Control characters stand in for them while it runs.
	c.Register.TextTransformer(replacing("<", "\x01", ">", "\x02"), converter.PriorityEarly)
	c.Register.TextTransformer(replacing("\x01", "<", "\x02", ">"), converter.PriorityLate)
	return c
})

func render(content *html.Node) (string, error) {
	root := element.New(atom.Div, content)
	simplify(root, false)
	escapeText(root, true)
	text, err := sharedConverter().ConvertNode(root)
	return string(text), err
}

func write(w converter.Writer, text string) converter.RenderStatus {
	_, _ = w.WriteString(text) // The writer is a buffer.
	return converter.RenderSuccess
}

// renderHeading stands in for the library's, which turns "C#" into "\#".
func renderHeading(ctx converter.Context, w converter.Writer, heading *html.Node) converter.RenderStatus {
	text := oneLine(ctx, heading)
	if open := strings.TrimRight(text, "#"); open != text && (open == "" || strings.HasSuffix(open, " ")) {
		text = open + `\` + text[len(open):]
	}
	return write(w, "\n\n"+strings.Repeat("#", element.HeadingLevel(heading))+" "+text+"\n\n")
}

func oneLine(ctx converter.Context, n *html.Node) string {
	var out strings.Builder
	ctx.RenderChildNodes(ctx, &out, n)
	return strings.Join(strings.Fields(out.String()), " ")
}

func renderLink(ctx converter.Context, w converter.Writer, a *html.Node) converter.RenderStatus {
	var out strings.Builder
	ctx.RenderChildNodes(ctx, &out, a)
	text := out.String()
	label := strings.Join(strings.Fields(text), " ")
	if label == "" {
		return write(w, text)
	}
	before := text[:len(text)-len(strings.TrimLeft(text, " \n"))]
	after := text[len(strings.TrimRight(text, " \n")):]
	return write(w, before+"["+label+"]("+element.Attr(a, "href")+")"+after)
}

func renderImage(_ converter.Context, w converter.Writer, img *html.Node) converter.RenderStatus {
	alt := strings.Join(strings.Fields(printable(element.Attr(img, "alt"))), " ")
	title := strings.Join(strings.Fields(printable(element.Attr(img, "title"))), " ")
	if title == alt {
		title = ""
	}
	if title != "" {
		title = ` "` + Escape(strings.ReplaceAll(title, `"`, "'")) + `"`
	}
	return write(w, "!["+Escape(alt)+"]("+element.Attr(img, "src")+title+")")
}

func replacing(pairs ...string) converter.HandleTextTransformFunc {
	replacer := strings.NewReplacer(pairs...)
	return func(_ converter.Context, text string) string { return replacer.Replace(text) }
}
