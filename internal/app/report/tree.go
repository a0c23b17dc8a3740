package report

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const (
	maxNodes    = 5000
	maxChildren = 200
	maxLevels   = 12
	// reservedNodes are for hosts and their top sections, so that those found late still show.
	reservedNodes = 1000
)

// A tree has the hosts under its root, and under each the steps of its URLs.
type tree struct {
	root  node
	nodes int
}

type node struct {
	Name string
	// Page is nil for a step that only leads to other pages.
	Page *page
	// Pages and Failed count this page and all below it. Unlisted counts those that got no node.
	Pages, Failed, Unlisted int
	Level                   int

	children map[string]*node
}

func (t *tree) add(r *crawl.Record) {
	parts, n := weburl.Split(r.URL), &t.root
	for _, step := range steps(parts) {
		if n = t.enter(n, step, r); n == nil {
			return
		}
	}
	// URLs can differ in what steps ignores, such as a trailing slash.
	for n.Page != nil {
		if n.Level > maxLevels {
			n.Unlisted++
			return
		}
		if n = t.enter(n, parts.Path+parts.Query+parts.Fragment, r); n == nil {
			return
		}
	}
	n.Page = newPage(r)
}

// enter counts a record in the named child, and returns that child, or nil if there is no room for it.
func (t *tree) enter(parent *node, name string, r *crawl.Record) *node {
	name = shown(name, maxText)
	child := parent.children[name]
	if child == nil {
		room := maxNodes
		if parent.Level > 1 {
			room -= reservedNodes
		}
		if t.nodes >= room || len(parent.children) == maxChildren {
			parent.Unlisted++
			return nil
		}
		if parent.children == nil {
			parent.children = map[string]*node{}
		}
		child = &node{Name: strings.Clone(name), Level: parent.Level + 1}
		parent.children[child.Name] = child
		t.nodes++
	}
	child.Pages++
	if failed(r) {
		child.Failed++
	}
	return child
}

// steps cuts a URL into its origin, its path's segments, its query, and its hash route's segments.
func steps(p weburl.Parts) []string {
	steps := append([]string{p.Scheme + "://" + p.Host}, segments(p.Path)...)
	if p.Query != "" {
		steps = append(steps, p.Query)
	}
	if p.Fragment != "" {
		mark, route, _ := strings.Cut(p.Fragment, "/")
		routeSteps := segments(route)
		if len(routeSteps) == 0 {
			routeSteps = []string{p.Fragment[len(mark):]}
		}
		routeSteps[0] = mark + routeSteps[0]
		steps = append(steps, routeSteps...)
	}
	if len(steps) > maxLevels {
		steps = append(steps[:maxLevels-1], strings.Join(steps[maxLevels-1:], ""))
	}
	return steps
}

func segments(path string) (steps []string) {
	for segment := range strings.SplitSeq(path, "/") {
		if segment != "" {
			steps = append(steps, "/"+weburl.Unescape(segment))
		}
	}
	return steps
}

// IsBranch reports whether there are pages below the node.
func (n *node) IsBranch() bool { return len(n.children) > 0 || n.Unlisted > 0 }

// Open reports whether a branch starts unfolded: hosts do, and so do small branches near them.
func (n *node) Open() bool { return n.Level == 1 || n.Level <= 3 && n.Pages <= 8 }

// Children lists the branches, then the leaves, with /2 before /10.
func (n *node) Children() []*node {
	order := map[*node]string{}
	for _, child := range n.children {
		kind := "leaf"
		if child.IsBranch() {
			kind = "branch"
		}
		order[child] = kind + digits.ReplaceAllStringFunc(child.Name, padNumber)
	}
	return slices.SortedFunc(maps.Keys(order), func(a, b *node) int {
		return cmp.Or(strings.Compare(order[a], order[b]), strings.Compare(a.Name, b.Name))
	})
}

var digits = regexp.MustCompile(`\d+`)

func padNumber(number string) string { return strings.Repeat("0", max(0, 20-len(number))) + number }
