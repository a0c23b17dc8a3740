package office

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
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
	const longestChain = 16
	found, style := p.child("pPr").child(names...), w.styles[p.child("pPr", "pStyle").attr("val")]
	for i := 0; found == nothing && style != nil && i < longestChain; i++ {
		found, style = style.child("pPr").child(names...), w.styles[style.child("basedOn").attr("val")]
	}
	return found
}

var headingStyle = regexp.MustCompile(`^heading ?([1-9])$`)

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
	case strings.Contains(name, "code") || strings.Contains(name, "preformatted"):
		return "pre"
	}
	return "p"
}

func (w *wordReader) paragraph(p *node, list *lister) {
	tag, level := w.tagOf(p), w.property(p, "numPr", "ilvl").number("val", 0, 8)
	label, number, isListed := w.numbering.next(w.property(p, "numPr", "numId").attr("val"), level)
	if isListed && tag == "p" && (label == "" || number > 0) {
		list.item(level, number)
		w.runs(p)
		return
	}
	list.closeTo(0)
	w.write("<", tag, ">")
	if label != "" {
		w.write(html.EscapeString(label), " ")
	}
	w.runs(p)
	w.write("</", tag, ">\n")
}

// runs writes the text as it stands once tracked changes are accepted.
func (w *wordReader) runs(parent *node) {
	for _, n := range parent.children {
		switch n.name {
		case "pPr", "del", "moveFrom", "Fallback":
		case "r":
			w.run(n)
		case "hyperlink":
			w.linked(w.relations.link(n), func() { w.runs(n) })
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

var hyperlinkField = regexp.MustCompile(`^\s*HYPERLINK\s+"([^"]+)"`)

func fieldAddress(instruction string) string {
	if found := hyperlinkField.FindStringSubmatch(instruction); found != nil {
		return found[1]
	}
	return ""
}

func (w *wordReader) run(r *node) {
	own := r.child("rPr")
	styled := cmp.Or(w.styles[own.child("rStyle").attr("val")], nothing).child("rPr")
	is := func(name string) bool {
		return own.child(name).isOn() || own.child(name) == nothing && styled.child(name).isOn()
	}
	if is("vanish") {
		return
	}
	shift := own.child("vertAlign").attr("val")
	tags := []string{
		tagIf(is("b"), "b"), tagIf(is("i"), "i"), tagIf(is("strike") || is("dstrike"), "s"),
		tagIf(shift == "superscript", "sup"), tagIf(shift == "subscript", "sub"),
	}
	for _, n := range r.children {
		switch n.name {
		case "t":
			w.linked(w.fieldLink, func() { w.marked(tags, func() { w.write(html.EscapeString(n.text)) }) })
		case "tab", "ptab":
			w.write("\t")
		case "br", "cr":
			w.write("<br>")
		case "noBreakHyphen":
			w.write("-")
		case "instrText":
			w.field += n.text[:min(len(n.text), max(0, 4096-len(w.field)))]
		case "fldChar":
			w.field, w.fieldLink = "", tagIf(n.attr("fldCharType") == "separate", fieldAddress(w.field))
		case "footnoteReference", "endnoteReference":
			key := strings.TrimSuffix(n.name, "Reference") + n.attr("id")
			w.notes[key] = cmp.Or(w.notes[key], len(w.notes)+1)
			w.write(fmt.Sprintf("[%d]", w.notes[key]))
		case "ruby":
			w.runs(n.child("rubyBase"))
			w.marked([]string{"rt"}, func() { w.runs(n.child("rt")) })
		case "drawing", "pict":
			w.textBoxes(n)
		case "AlternateContent":
			w.textBoxes(n.child("Choice"))
		}
	}
}

func (w *wordReader) textBoxes(drawing *node) {
	for _, box := range drawing.all("txbxContent") {
		w.blocks(box)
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
