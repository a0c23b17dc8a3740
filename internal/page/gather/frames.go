package gather

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/page/markdown"
)

// Frames are the views of a page, merged. The zero value has none.
type Frames struct{ byID map[string]*node }

// Add takes the next view.
func (f *Frames) Add(frames []markdown.Frame) {
	if f.byID == nil {
		f.byID = map[string]*node{}
	}
	for _, frame := range frames {
		f.byID[frame.ID] = merged(f.byID[frame.ID], parse(frame.Tokens))
	}
}

// With returns the last view, with what the earlier ones had and it has lost.
func (f *Frames) With(frames []markdown.Frame) []markdown.Frame {
	frames = slices.Clone(frames)
	for i, frame := range frames {
		if earlier := f.byID[frame.ID]; earlier != nil {
			frames[i].Tokens = merged(earlier, parse(frame.Tokens)).appendChildren(nil)
		}
	}
	return frames
}

// A node is an element or a text.
type node struct {
	// tokens are an element's start and its attributes, or the text.
	tokens   []string
	children []*node
	// kind is an element's tag and first class. hash covers the words, links and pictures below it, and size counts those words' bytes.
	kind, link string
	hash       uint64
	size       int
	// isItem is set once it has had a sibling of its kind, and isGone once a view has lacked it.
	isItem, isGone bool
}

func (n *node) isText() bool { return n.kind == "" }

// deepest bounds the recursion. Elements below it stay as tokens.
const deepest = 500

func parse(tokens []string) *node {
	open, below := []*node{{kind: "root"}}, 0
	for _, token := range tokens {
		current := open[len(open)-1]
		switch kind := token[0]; {
		case below > 0 || kind == '<' && len(open) > deepest:
			below += map[byte]int{'<': 1, '>': -1}[kind]
			current.children = append(current.children, &node{tokens: []string{token}})
		case kind == '<':
			open = append(open, &node{tokens: []string{token}, kind: token[1:]})
			current.children = append(current.children, open[len(open)-1])
		case kind == '>':
			current.measure()
			open = open[:len(open)-1]
		case kind == '\'':
			current.children = append(current.children, &node{tokens: []string{token}})
		default:
			current.noteAttribute(token)
		}
	}
	open[0].measure()
	return open[0]
}

func (n *node) noteAttribute(token string) {
	n.tokens = append(n.tokens, token)
	if classes, is := strings.CutPrefix(token, "=class "); is {
		first, _, _ := strings.Cut(strings.TrimSpace(classes), " ")
		n.kind += "." + first
	} else if strings.HasPrefix(token, "=href ") {
		n.link = token
	}
}

var seed = maphash.MakeSeed()

func (n *node) measure() {
	n.hash, n.size = maphash.String(seed, n.link), 0
	kinds := map[string]int{}
	for _, child := range n.children {
		if child.isText() {
			words := strings.TrimSpace(child.tokens[0][1:])
			child.hash, child.size = maphash.String(seed, words), len(words)
		}
		if child.size > 0 {
			n.hash, n.size = n.hash*31+child.hash, n.size+child.size
			kinds[child.kind]++
		}
	}
	for _, child := range n.children {
		child.isItem = child.isItem || !child.isText() && kinds[child.kind] > 1
	}
}

func (n *node) appendChildren(tokens []string) []string {
	for _, child := range n.children {
		tokens = append(tokens, child.tokens...)
		if !child.isText() {
			tokens = append(child.appendChildren(tokens), ">")
		}
	}
	return tokens
}
