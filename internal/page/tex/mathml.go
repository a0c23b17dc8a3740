// Package tex writes MathML as TeX, and finds the TeX that a page has left in its text.
package tex

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// FromMathML returns the source that a <math> element carries, or else its presentation markup as TeX.
func FromMathML(math *html.Node) string {
	for n := range math.Descendants() {
		encoding := strings.ToLower(element.Attr(n, "encoding"))
		if n.Data == "annotation" && n.Type == html.ElementNode && (encoding == "" || strings.HasSuffix(encoding, "tex")) {
			return element.Text(n)
		}
	}
	if source := element.Attr(math, "alttext"); strings.ContainsAny(source, `\^_`) {
		return source
	}
	var w writer
	w.children(math)
	return cmp.Or(strings.TrimSpace(w.out.String()), element.Attr(math, "alttext"))
}

type writer struct {
	out strings.Builder
	// afterCommand is set when a letter would become part of a command's name.
	afterCommand bool
}

var endsInCommand = regexp.MustCompile(`\\[a-zA-Z]+$`)

func (w *writer) put(text string) {
	if text == "" {
		return
	}
	if first, _ := utf8.DecodeRuneInString(text); w.afterCommand && unicode.IsLetter(first) {
		w.out.WriteByte(' ')
	}
	w.out.WriteString(text)
	w.afterCommand = endsInCommand.MatchString(text)
}

func (w *writer) children(n *html.Node) {
	for child := range n.ChildNodes() {
		w.node(child)
	}
}

// format writes a pattern, in which #1 to #3 stand for n's child elements.
func (w *writer) format(pattern string, n *html.Node) {
	parts := element.ChildElements(n)
	for {
		text, rest, found := strings.Cut(pattern, "#")
		w.put(text)
		if !found {
			return
		}
		if i := int(rest[0] - '1'); i < len(parts) {
			w.node(parts[i])
		}
		pattern = rest[1:]
	}
}

func (w *writer) node(n *html.Node) {
	if n.Type == html.TextNode {
		w.symbols(strings.TrimSpace(n.Data))
		return
	}
	switch n.Data {
	case "annotation", "annotation-xml", "mphantom", "none":
	case "semantics", "maction":
		w.format("#1", n)
	case "mi", "mn", "mo":
		w.token(n)
	case "mtext", "ms":
		w.text(element.Text(n))
	case "mspace":
		w.put(`\ `)
	case "mfrac":
		if thickness := element.Attr(n, "linethickness"); thickness != "" && strings.Trim(thickness, "0.ptxem") == "" {
			w.format(`{#1\atop #2}`, n)
		} else {
			w.format(`\frac{#1}{#2}`, n)
		}
	case "msqrt":
		w.wrap(`\sqrt`, n)
	case "mroot":
		w.format(`\sqrt[#2]{#1}`, n)
	case "menclose":
		w.enclosed(n)
	case "msub", "msup", "msubsup", "munder", "mover", "munderover":
		w.scripted(n)
	case "mmultiscripts":
		w.multiscripts(n)
	case "mfenced":
		w.fenced(n)
	case "mtable":
		w.put(`\begin{matrix}`)
		w.joined(n, ` \\ `)
		w.put(`\end{matrix}`)
	case "mtr", "mlabeledtr":
		w.joined(n, " & ")
	default:
		w.children(n)
	}
}

func (w *writer) wrap(command string, n *html.Node) {
	w.put(command + "{")
	w.children(n)
	w.put("}")
}

func (w *writer) joined(n *html.Node, separator string) {
	for i, child := range element.ChildElements(n) {
		if i > 0 {
			w.put(separator)
		}
		w.node(child)
	}
}

func (w *writer) token(n *html.Node) {
	text := strings.TrimSpace(element.Text(n))
	isWord := len(text) > 1 && !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) })
	switch font := fonts[element.Attr(n, "mathvariant")]; {
	case functions[text]:
		w.put(`\` + text)
	case font != "":
		w.wrap(font, n)
	case isWord:
		w.wrap(`\mathrm`, n)
	default:
		w.symbols(text)
	}
}

func (w *writer) symbols(text string) {
	for _, r := range text {
		if command, found := commands[r]; found {
			w.put(command)
		} else {
			w.put(string(r))
		}
	}
}

var textEscaper = strings.NewReplacer(`\`, `\textbackslash `, "{", `\{`, "}", `\}`, "$", `\$`, "%", `\%`, "&", `\&`, "#", `\#`, "_", `\_`)

func (w *writer) text(text string) { w.put(`\text{` + textEscaper.Replace(text) + "}") }

func (w *writer) enclosed(n *html.Node) {
	switch notation := element.Attr(n, "notation"); {
	case strings.Contains(notation, "strike"):
		w.wrap(`\cancel`, n)
	case notation == "radical":
		w.wrap(`\sqrt`, n)
	case notation == "top":
		w.wrap(`\overline`, n)
	default:
		w.wrap(`\boxed`, n)
	}
}

var scriptPatterns = map[string]string{
	"msub": "_{#2}", "munder": "_{#2}", "msup": "^{#2}", "mover": "^{#2}", "msubsup": "_{#2}^{#3}", "munderover": "_{#2}^{#3}",
}

func (w *writer) scripted(n *html.Node) {
	parts := element.ChildElements(n)
	if len(parts) < 2 {
		w.children(n)
		return
	}
	base, _ := element.ShortText(parts[0], 20)
	sign, _ := element.ShortText(parts[1], 20)
	takesLimits := functions[base] || base != "" && strings.Contains("∑∏∐∫∬∭∮⋃⋂⋀⋁", base)
	isToken := parts[0].Data == "mi" || parts[0].Data == "mn" || parts[0].Data == "mo"
	switch {
	case accents[n.Data+sign] != "":
		w.format(accents[n.Data+sign]+"{#1}", n)
	case n.Data == "mover" && !takesLimits:
		w.format(`\overset{#2}{#1}`, n)
	case n.Data == "munder" && !takesLimits:
		w.format(`\underset{#2}{#1}`, n)
	case isToken:
		w.format("#1"+scriptPatterns[n.Data], n)
	default:
		w.format("{#1}"+scriptPatterns[n.Data], n)
	}
}

// multiscripts writes a base with pairs of scripts after it, and after <mprescripts> those before it.
func (w *writer) multiscripts(n *html.Node) {
	parts := element.ChildElements(n)
	if len(parts) == 0 {
		return
	}
	after, before := parts[1:], []*html.Node(nil)
	for i, part := range after {
		if part.Data == "mprescripts" {
			// An HTML parser may take what follows for its children.
			before, after = append(element.ChildElements(part), after[i+1:]...), after[:i]
			break
		}
	}
	pairs := func(scripts []*html.Node) {
		for i, script := range scripts {
			w.put([]string{"{}_{", "^{"}[i%2])
			w.node(script)
			w.put("}")
		}
	}
	pairs(before)
	w.node(parts[0])
	pairs(after)
}

func (w *writer) fenced(n *html.Node) {
	attribute := func(name, otherwise string) string {
		if element.Has(n, name) {
			return strings.TrimSpace(element.Attr(n, name))
		}
		return otherwise
	}
	w.symbols(attribute("open", "("))
	separators := []rune(strings.ReplaceAll(attribute("separators", ","), " ", ""))
	for i, child := range element.ChildElements(n) {
		if i > 0 && len(separators) > 0 {
			w.symbols(string(separators[min(i, len(separators))-1]))
		}
		w.node(child)
	}
	w.symbols(attribute("close", ")"))
}
