package markdown

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

var (
	gutterWords = element.NewVocabulary("gutter lineno linenos linenodiv linenumber linenumbers linenum lnt ln blobnum")
	// Highlighters name the language in a class: language-go, lang-go, highlight-source-go, "brush: go", "sourceCode go".
	languageClass = regexp.MustCompile(`(?:^|\s)(?:language-|lang-|highlight-source-|highlight-|brush:\s*|sourceCode\s+)([\w+#.-]+)`)
	// A list of languages tells the class after "code" from one that only styles the block.
	bareLanguage = regexp.MustCompile(`^(?:code|file|hljs) (bash|c|cpp|csharp|css|diff|go|html|ini|java|javascript|json|perl|php|python|ruby|rust|sql|xml|yaml)$`)
	languageName = regexp.MustCompile(`^[\w+#.-]{1,30}$`)
	noLanguage   = element.NewVocabulary("none auto default plain plaintext text txt undefined nohighlight wrapper container block")
)

// isGutter reports whether n is a line number, or a column of them.
func isGutter(n *html.Node, words []string) bool {
	if !gutterWords.HasAny(words) || element.Find(n, atom.Img) != nil {
		return false
	}
	for below := range n.Descendants() {
		if below.Type == html.TextNode && strings.Trim(below.Data, "0123456789 \n\t") != "" {
			return false
		}
	}
	return true
}

// tidyCode leaves a <pre> with its text alone, and with its language in the lang attribute.
func tidyCode(pre *html.Node) {
	var code codeWriter
	code.write(pre)
	attributes := []html.Attribute{{Key: "lang", Val: language(pre)}}
	element.Empty(pre)
	element.Rename(pre, atom.Pre)
	pre.Attr = attributes
	pre.AppendChild(element.NewText(strings.TrimRight(strings.TrimLeft(string(code.text), "\n"), " \t\n")))
	removeLanguageLabel(pre)
}

// removeLanguageLabel removes the name of the language from above a block, since the fence will have it.
func removeLanguageLabel(pre *html.Node) {
	for n := pre.PrevSibling; n != nil; n = n.PrevSibling {
		if n.Type != html.ElementNode {
			continue
		}
		label := strings.ToLower(strings.TrimSpace(element.Text(n)))
		if (n.DataAtom == atom.Span || n.DataAtom == atom.Div) && label != "" &&
			(label == element.Attr(pre, "lang") || element.Attr(n, "class") == "lang") {
			element.Remove(n)
		}
		return
	}
}

type codeWriter struct {
	text []byte
	// lineEnded is set when an element has ended a line, so that a line break in the text right after it adds none.
	lineEnded bool
}

func (c *codeWriter) write(parent *html.Node) {
	for n := range parent.ChildNodes() {
		if n.Type == html.TextNode {
			text := n.Data
			if c.lineEnded {
				text = strings.TrimPrefix(text, "\n")
			}
			c.text, c.lineEnded = append(c.text, text...), false
			continue
		}
		class := element.Attr(n, "class")
		switch words := element.Words(class); {
		case n.DataAtom == atom.Br:
			c.text, c.lineEnded = append(c.text, '\n'), false
		case n.DataAtom == atom.Button || isGutter(n, words) || isCopyButton(n, words):
		case element.IsBlock(n) && n.DataAtom != atom.Td && parent.DataAtom != atom.Td || isLine(class):
			c.writeLine(n)
		default:
			c.write(n)
		}
	}
}

func (c *codeWriter) writeLine(line *html.Node) {
	start := len(c.text)
	if element.IsBlock(line) && start > 0 && c.text[start-1] != '\n' {
		c.text = append(c.text, '\n')
		start++
	}
	c.lineEnded = false
	c.write(line)
	if len(c.text) == start || c.text[len(c.text)-1] != '\n' {
		c.text, c.lineEnded = append(c.text, '\n'), true
	}
}

func isLine(classes string) bool {
	for class := range strings.FieldsSeq(classes) {
		if class == "line" || class == "code-line" || class == "token-line" {
			return true
		}
	}
	return false
}

// language looks at the block's <code>, the block, and the wrappers that highlighters put around it.
func language(pre *html.Node) string {
	near := []*html.Node{element.Find(pre, atom.Code), pre}
	for n := pre.Parent; n != nil && len(near) < 8 && n.DataAtom != atom.Body; n = n.Parent {
		near = append(near, n)
	}
	for _, n := range near {
		if n == nil {
			continue
		}
		names := []string{element.Attr(n, "data-language"), element.Attr(n, "data-lang")}
		if isDiagramSource(n) {
			return "mermaid"
		}
		for _, pattern := range []*regexp.Regexp{languageClass, bareLanguage} {
			if found := pattern.FindStringSubmatch(element.Attr(n, "class")); found != nil {
				names = append(names, found[1])
			}
		}
		for _, name := range names {
			if name = strings.ToLower(name); noLanguage[name] {
				return ""
			} else if languageName.MatchString(name) {
				return name
			}
		}
	}
	return ""
}

// isCodeBlock knows <pre>, and the blocks that editors and highlighters build from other elements.
func isCodeBlock(n *html.Node) bool {
	if n.DataAtom == atom.Pre {
		return true
	}
	if isDiagramSource(n) && n.FirstChild != nil && n.FirstChild == n.LastChild && n.FirstChild.Type == html.TextNode {
		return true
	}
	if looks(n, lookCode) && (n.DataAtom == atom.Div || n.DataAtom == atom.P || looks(n, lookLine)) && isListing(n) {
		return true
	}
	if n.DataAtom != atom.Code && n.DataAtom != atom.Div {
		return false
	}
	lines := 0
	for child := range n.ChildNodes() {
		class := element.Attr(child, "class")
		if n.DataAtom == atom.Code && (child.DataAtom == atom.Br || child.DataAtom == atom.Div || isLine(class)) ||
			strings.HasPrefix(class, "cm-line") || strings.HasPrefix(class, "line number") {
			lines++
		}
	}
	return lines > 1 && element.Find(n, atom.Img) == nil
}

func isDiagramSource(n *html.Node) bool {
	return slices.Contains(strings.Fields(element.Attr(n, "class")), "mermaid")
}

// isListing reports whether n has several lines, and none of the parts of a whole page that is set in a typewriter's font.
func isListing(n *html.Node) bool {
	lines := 1
	for below := range n.Descendants() {
		switch {
		case below.Type == html.TextNode:
			lines += strings.Count(below.Data, "\n")
		case below.DataAtom == atom.Br || below.DataAtom == atom.Div:
			lines++
		case element.IsBlock(below) || below.DataAtom == atom.Img:
			return false
		}
	}
	return lines > 1
}
