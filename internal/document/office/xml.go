package office

import (
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
)

const mostElements, deepest = 2_000_000, 200

// A node is an element, named without its namespace. Looking for one that is not there gives an empty node.
type node struct {
	name, text string
	attributes []xml.Attr
	children   []*node
}

var nothing = &node{}

// part returns the root element of a part.
func (a *archive) part(name string) *node {
	file := a.files[strings.ToLower(name)]
	if file == nil || !isXML(name) || a.err != nil {
		return nothing
	}
	content, err := file.Open()
	if err != nil {
		a.fail(fmt.Errorf("the Office file is damaged: %w", err))
		return nothing
	}
	defer content.Close()
	root, err := a.parse(content)
	if a.fail(err); err != nil || len(root.children) == 0 {
		return nothing
	}
	return root.children[0]
}

func (a *archive) parse(content io.Reader) (*node, error) {
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = charset.NewReaderLabel
	open := []*node{{}}
	var text strings.Builder
	for a.ctx.Err() == nil {
		token, err := decoder.Token()
		if err == io.EOF {
			return open[0], nil
		}
		if err != nil {
			return nil, fmt.Errorf("the Office file is damaged: %w", err)
		}
		switch current := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			a.elements++
			if a.elements > mostElements || len(open) > deepest {
				return nil, fmt.Errorf("the Office file is over the limit of %d elements, or nests them over %d deep", mostElements,
					deepest)
			}
			n := &node{name: token.Name.Local, attributes: token.Attr}
			current.children, open = append(current.children, n), append(open, n)
			text.Reset()
		case xml.CharData:
			text.Write(token)
		case xml.EndElement:
			current.text, open = text.String(), open[:len(open)-1]
			text.Reset()
			a.dropPlainCell(open[len(open)-1], current)
		}
	}
	return nil, context.Cause(a.ctx)
}

// dropPlainCell keeps of a sheet's cells, which the library reads, only those whose formula says more than their value.
func (a *archive) dropPlainCell(parent, n *node) {
	isCell, isRow := n.name == "c" && parent.name == "row", n.name == "row" && parent.name == "sheetData"
	if isCell && !needsFormula(n) || isRow && len(n.children) == 0 {
		parent.children, a.elements = parent.children[:len(parent.children)-1], a.elements-n.size()
	}
}

func (n *node) size() int {
	size := 1
	for _, child := range n.children {
		size += child.size()
	}
	return size
}

// attr takes a name with r: for an attribute that refers to a relation.
func (n *node) attr(name string) string {
	name, isRelation := strings.CutPrefix(name, "r:")
	for _, a := range n.attributes {
		if a.Name.Local == name && strings.HasSuffix(a.Name.Space, "/relationships") == isRelation {
			return a.Value
		}
	}
	return ""
}

// number returns an attribute as a count within bounds.
func (n *node) number(name string, least, most int) int {
	value, _ := strconv.Atoi(n.attr(name)) // a bad one is 0
	return min(max(value, least), most)
}

// child follows a path of names.
func (n *node) child(names ...string) *node {
	for _, name := range names {
		next := nothing
		for _, child := range n.children {
			if child.name == name {
				next = child
				break
			}
		}
		n = next
	}
	return n
}

// optional is child for cmp.Or.
func (n *node) optional(name string) *node {
	if child := n.child(name); child != nothing {
		return child
	}
	return nil
}

// all returns the outermost elements of a name below n.
func (n *node) all(name string) (found []*node) {
	for _, child := range n.children {
		if child.name == name {
			found = append(found, child)
		} else {
			found = append(found, child.all(name)...)
		}
	}
	return found
}

// isOn reads one of Word's switches, which is on unless its value says otherwise.
func (n *node) isOn() bool {
	value := n.attr("val")
	return n != nothing && value != "0" && value != "false" && value != "off"
}
