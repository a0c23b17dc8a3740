package gather

import "strings"

// passageSize is more text than a status or a button has.
const passageSize = 60

// merged returns now, with what before had and it has lost. It takes both apart.
func merged(before, now *node) *node {
	if before == nil {
		return now
	}
	m := merger{before: textCounts(before), now: textCounts(now)}
	m.merge(before, now)
	return now
}

// A merger has how often each text is in each of the two trees.
type merger struct{ before, now map[uint64]int }

func textCounts(root *node) map[uint64]int {
	counts := map[uint64]int{}
	root.eachText(func(text *node) { counts[text.hash]++ })
	return counts
}

func (n *node) eachText(do func(*node)) {
	for _, child := range n.children {
		if !child.isText() {
			child.eachText(do)
		} else if child.size > 0 {
			do(child)
		}
	}
}

func (m merger) merge(before, now *node) {
	if before.hash == now.hash {
		return
	}
	places := m.pair(before.children, now.children)
	kinds := map[string]bool{}
	for _, child := range now.children {
		kinds[child.kind] = kinds[child.kind] || child.isItem
	}
	var children []*node
	next := 0
	for _, old := range before.children {
		place, isPaired := places[old]
		if isPaired {
			m.merge(old, now.children[place])
			now.children[place].isItem = now.children[place].isItem || old.isItem
			children, next = append(children, now.children[next:max(next, place+1)]...), max(next, place+1)
		} else if !old.isText() && old.size > 0 && (old.isItem || kinds[old.kind] || old.isWorthKeeping()) {
			old.isGone = true
			children = append(children, old)
		}
	}
	now.children = append(children, now.children[next:]...)
	now.measure()
}

// isWorthKeeping is false for a status, a spinner or a button that has gone.
func (n *node) isWorthKeeping() bool {
	tag, _, _ := strings.Cut(n.kind, ".")
	return n.isGone || n.size >= passageSize || len(tag) == 2 && tag[0] == 'h' || tag == "li" || tag == "tr" || tag == "article"
}

// pair returns the place in now of each element of before that is still there, though it may have changed inside.
func (m merger) pair(before, now []*node) map[*node]int {
	places, byHash, open := map[*node]int{}, map[uint64][]int{}, map[int]bool{}
	for i, child := range now {
		if !child.isText() && child.size > 0 {
			byHash[child.hash], open[i] = append(byHash[child.hash], i), true
		}
	}
	take := func(old *node, place int) { places[old], open[place] = place, false }
	expected, hasSkipped := nextWithWords(now, 0), false
	for _, old := range before {
		// A line that recurs, such as a price between the names of a flat list, says nothing of where we are.
		equal := byHash[old.hash]
		if old.isText() || old.size == 0 {
			continue
		}
		isInStep := len(equal) > 0 && equal[0] == expected && !hasSkipped
		hasSkipped = len(equal) == 0 || !isInStep && old.isItem && old.size < passageSize && len(m.ownTexts(old)) == 0
		if !hasSkipped {
			take(old, equal[0])
			byHash[old.hash], expected = equal[1:], nextWithWords(now, equal[0]+1)
		}
	}
	byText, byKind := map[uint64]int{}, map[string]int{}
	for i, child := range now {
		if open[i] {
			child.eachText(func(text *node) { byText[text.hash] = i })
			byKind[child.kind] = i
		}
	}
	for _, old := range before {
		if _, isPaired := places[old]; isPaired || old.isText() {
			continue
		}
		place, found := m.heir(old, byText)
		if !found {
			// The only one of its kind is a part of the layout, whatever it holds. One that is all words is replaced by other words.
			place, found = byKind[old.kind]
			found = found && !old.isItem && !now[place].isItem && (!old.isWorthKeeping() || !old.isAllWords())
		}
		if found && open[place] {
			take(old, place)
		}
	}
	return places
}

// heir finds the element that has most of the text that only old had.
func (m merger) heir(old *node, byText map[uint64]int) (place int, found bool) {
	shares, total := map[int]int{}, 0
	for _, text := range m.ownTexts(old) {
		total += text.size
		if place, isThere := byText[text.hash]; isThere {
			shares[place] += text.size
		}
	}
	for place, share := range shares {
		if 2*share > total {
			return place, true
		}
	}
	return 0, false
}

// ownTexts returns those that recur in neither tree.
func (m merger) ownTexts(n *node) (texts []*node) {
	n.eachText(func(text *node) {
		if m.before[text.hash] == 1 && m.now[text.hash] <= 1 {
			texts = append(texts, text)
		}
	})
	return texts
}

func (n *node) isAllWords() bool {
	for _, child := range n.children {
		if child.isText() && child.size > 0 {
			return true
		}
	}
	return len(n.children) == 1 && n.children[0].isAllWords()
}

func nextWithWords(nodes []*node, from int) int {
	for from < len(nodes) && (nodes[from].isText() || nodes[from].size == 0) {
		from++
	}
	return from
}
