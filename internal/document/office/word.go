package office

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type wordReader struct {
	*archive
	relations relations
	styles    map[string]*node
	numbering numbering
	// notes has the footnotes and endnotes that the text refers to, each as its element's name and its id.
	notes map[string]int
	// field is the instruction of the field that is being read, and fieldLink its address once its text has begun.
	field, fieldLink string
	// floating has the text boxes and charts of the paragraph that is being read. They follow it, so as not to cut a sentence.
	floating []func()
}

func (a *archive) readWord(document *node, name string) {
	own := a.relations(name)
	w := &wordReader{archive: a, relations: own, styles: map[string]*node{}, notes: map[string]int{}}
	w.numbering = newNumbering(a.part(own.ofType("numbering")))
	for _, style := range a.part(own.ofType("styles")).children {
		w.styles[style.attr("styleId")] = style
	}
	w.blocks(document.child("body"))
	for _, kind := range []string{"footnotes", "endnotes"} {
		w.relations = a.relations(own.ofType(kind))
		for _, note := range a.part(own.ofType(kind)).children {
			if number := w.notes[note.name+note.attr("id")]; number > 0 {
				w.write(fmt.Sprintf(`<ol start="%d"><li>`, number))
				w.blocks(note)
				w.write("</li></ol>")
			}
		}
	}
}

// blocks writes a body, a cell or a text box.
func (w *wordReader) blocks(parent *node) {
	list := &lister{archive: w.archive}
	var walk func(*node)
	walk = func(parent *node) {
		for _, n := range parent.children {
			switch n.name {
			case "p":
				w.paragraph(n, list)
			case "tbl":
				list.closeTo(0)
				w.table(n)
			case "altChunk":
				w.lacks = "the document holds a part in another format, which is not read"
			case "oMath", "oMathPara":
				w.runs(&node{children: []*node{n}})
			case "del", "moveFrom", "Fallback":
			default:
				walk(n)
			}
		}
	}
	walk(parent)
	list.closeTo(0)
}

// property looks in a paragraph's own properties, and then in its style and those that it is based on.
func (w *wordReader) property(p *node, names ...string) *node {
	return w.inherited(p.child("pPr"), "pStyle", names...)
}

func (w *wordReader) inherited(own *node, styleTag string, names ...string) *node {
	const longestChain = 16
	found, style := own.child(names...), w.styles[own.child(styleTag).attr("val")]
	for i := 0; found == nothing && style != nil && own != nothing && i < longestChain; i++ {
		found, style = style.child(own.name).child(names...), w.styles[style.child("basedOn").attr("val")]
	}
	return found
}

var (
	headingStyle = regexp.MustCompile(`^heading ?([1-9])$`)
	codeStyle    = regexp.MustCompile(`\b(source)?code|preformatted`)
)

func (w *wordReader) tagOf(p *node) string {
	id := p.child("pPr", "pStyle").attr("val")
	name := strings.ToLower(cmp.Or(cmp.Or(w.styles[id], nothing).child("name").attr("val"), id))
	level := 0
	if outline := w.property(p, "outlineLvl"); outline != nothing {
		level = (outline.number("val", 0, 9) + 1) % 10 // 9 is body text
	} else if found := headingStyle.FindStringSubmatch(name); found != nil {
		level, _ = strconv.Atoi(found[1])
	}
	switch {
	case name == "title":
		return "h1"
	case level > 0:
		return fmt.Sprint("h", min(level, 6))
	case strings.HasSuffix(name, "quote") || name == "block text":
		return "blockquote"
	case codeStyle.MatchString(name):
		return "pre"
	}
	return "p"
}

func (w *wordReader) paragraph(p *node, list *lister) {
	// One that is struck out or hidden with its mark takes no number.
	mark := p.child("pPr", "rPr")
	if mark.child("del") != nothing || mark.child("moveFrom") != nothing || mark.child("vanish").isOn() {
		if !hasShownText(p) {
			return
		}
	}
	tag, level := w.tagOf(p), w.property(p, "numPr", "ilvl").number("val", 0, 8)
	label, number, isListed := w.numbering.next(w.property(p, "numPr", "numId").attr("val"), level)
	if isListed && tag == "p" && (label == "" || number > 0) {
		list.item(level, number)
		w.runs(p)
	} else {
		list.startBlock(tag)
		w.write(html.EscapeString(label), tagIf(label != "", " "))
		w.runs(p)
		list.endBlock(tag)
	}
	floating := w.floating
	w.floating = nil
	for _, write := range floating {
		list.endCode()
		write()
	}
}

func hasShownText(n *node) bool {
	if n.name == "del" || n.name == "moveFrom" || n.name == "r" && n.child("rPr", "vanish").isOn() {
		return false
	}
	return n.name == "t" || n.name == "drawing" || n.name == "pict" || slices.ContainsFunc(n.children, hasShownText)
}

// runs writes the text as it stands once tracked changes are accepted.
func (w *wordReader) runs(parent *node) {
	for _, n := range parent.children {
		switch n.name {
		case "pPr", "del", "moveFrom", "Fallback":
		case "r":
			w.run(n)
		case "hyperlink":
			address, anchor := w.relations.link(n), n.attr("anchor")
			w.linked(address+tagIf(address != "" && anchor != "", "#"+anchor), func() { w.runs(n) })
		case "fldSimple":
			w.linked(fieldAddress(n.attr("instr")), func() { w.runs(n) })
		case "oMath":
			w.write(tagIf(parent.name != "oMathPara", "<math>"), tagIf(parent.name == "oMathPara", `<math display="block">`))
			w.formula(n)
			w.write("</math>")
		default:
			w.runs(n)
		}
	}
}

// table gives a cell a rowspan for the cells below it that say they continue it.
func (w *wordReader) table(table *node) {
	type cell struct {
		*node
		across, down int
	}
	var rows [][]*cell
	above := map[int]*cell{}
	for _, tr := range table.all("tr") {
		if tr.child("trPr", "del") != nothing {
			continue
		}
		var row []*cell
		x := tr.child("trPr", "gridBefore").number("val", 0, 100)
		if x > 0 {
			row = append(row, &cell{nothing, x, 1})
		}
		here := map[int]*cell{}
		for _, tc := range tr.all("tc") {
			c, merge := &cell{tc, tc.child("tcPr", "gridSpan").number("val", 1, 100), 1}, tc.child("tcPr", "vMerge")
			if merge != nothing && merge.attr("val") != "restart" && above[x] != nil {
				here[x] = above[x]
				here[x].down++
			} else {
				row, here[x] = append(row, c), c
			}
			x += c.across
		}
		rows, above = append(rows, row), here
	}
	w.write("<table>")
	for y, row := range rows {
		w.write("<tr>")
		for _, c := range row {
			w.write(fmt.Sprintf(`<%s colspan="%d" rowspan="%d">`, cellTag(y), c.across, c.down))
			w.blocks(c.node)
		}
	}
	w.write("</table>\n")
}
