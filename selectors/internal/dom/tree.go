package dom

import (
	"iter"

	"golang.org/x/net/html"
)

// An ID is a node's place in document order, so that sorting nodes is sorting numbers.
type ID int32

// Root is the document node, and None stands for no node.
const (
	Root ID = 0
	None ID = -1
)

// A Tree numbers the nodes of a document. It is read-only once made.
type Tree struct {
	entries []entry
	// Quirks is set for a document in quirks mode.
	Quirks bool
}

type entry struct {
	node                  *html.Node
	parent, previous, end ID
	element               bool
}

// NewTree numbers root and the nodes below it.
func NewTree(root *html.Node, quirks bool) *Tree {
	size := 1
	for range root.Descendants() {
		size++
	}
	t := &Tree{entries: make([]entry, 0, size), Quirks: quirks}
	t.add(root, None, None)
	return t
}

func (t *Tree) add(n *html.Node, parent, previous ID) ID {
	id := ID(len(t.entries))
	t.entries = append(t.entries, entry{node: n, parent: parent, previous: previous, element: n.Type == html.ElementNode})
	last := None
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		last = t.add(child, id, last)
	}
	t.entries[id].end = ID(len(t.entries))
	return id
}

// Node returns the node that id numbers.
func (t *Tree) Node(id ID) *html.Node { return t.entries[id].node }

// IsElement reports whether id is an element.
func (t *Tree) IsElement(id ID) bool { return t.entries[id].element }

// End returns the first number past id and its descendants.
func (t *Tree) End(id ID) ID { return t.entries[id].end }

// Parent returns the parent node, or None.
func (t *Tree) Parent(id ID) ID { return t.entries[id].parent }

// Previous returns the previous sibling, or None.
func (t *Tree) Previous(id ID) ID { return t.entries[id].previous }

// Next returns the next sibling, or None.
func (t *Tree) Next(id ID) ID {
	if id == Root || t.End(id) == t.End(t.Parent(id)) {
		return None
	}
	return t.End(id)
}

// ParentElement returns the parent if it is an element, else None.
func (t *Tree) ParentElement(id ID) ID { return t.nearestElement(id, t.Parent) }

// PreviousElement returns the nearest earlier sibling that is an element, or None.
func (t *Tree) PreviousElement(id ID) ID { return t.nearestElement(id, t.Previous) }

// NextElement returns the nearest later sibling that is an element, or None.
func (t *Tree) NextElement(id ID) ID { return t.nearestElement(id, t.Next) }

func (t *Tree) nearestElement(id ID, step func(ID) ID) ID {
	for id = step(id); id != None && !t.IsElement(id); {
		id = step(id)
	}
	return id
}

// ChildElements yields the children of id that are elements.
func (t *Tree) ChildElements(id ID) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for child := id + 1; child < t.End(id); child = t.End(child) {
			if t.IsElement(child) && !yield(child) {
				return
			}
		}
	}
}

// ElementsBelow yields the descendants of id that are elements, in document order.
func (t *Tree) ElementsBelow(id ID) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for below := id + 1; below < t.End(id); below++ {
			if t.IsElement(below) && !yield(below) {
				return
			}
		}
	}
}
