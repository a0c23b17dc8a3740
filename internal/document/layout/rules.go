package layout

import (
	"cmp"
	"math"
	"slices"
)

const (
	// slack is how far apart lines may be, in points, and still be one or meet.
	slack = 3
	// A page with more lines than this is a drawing.
	mostStrokes = 1500
)

// A stroke is a level line at y = at, or an upright one at x = at.
type stroke struct{ at, from, to float64 }

// rules are a page's lines, each kind sorted.
type rules struct{ level, upright []stroke }

func newRules(page Page) (r rules) {
	for _, box := range page.Rules {
		if x, y := box.middle(); box.Width() >= box.Height() {
			r.level = append(r.level, stroke{y, box.Left, box.Right})
		} else {
			r.upright = append(r.upright, stroke{x, box.Top, box.Bottom})
		}
	}
	shades := page.Shades[:min(len(page.Shades), mostStrokes)]
	for _, box := range shades {
		// Word processors shade each line of a shaded cell again.
		isInner := slices.ContainsFunc(shades, func(outer Box) bool {
			grown := Box{outer.Left - 1, outer.Top - 1, outer.Right + 1, outer.Bottom + 1}
			return grown.Union(box) == grown && outer.Width()+outer.Height() > box.Width()+box.Height()+2 && outer.Width() < box.Width()+30
		})
		if !isInner && box.Height() < 0.8*page.Height() {
			r.level = append(r.level, stroke{box.Top, box.Left, box.Right}, stroke{box.Bottom, box.Left, box.Right})
			r.upright = append(r.upright, stroke{box.Left, box.Top, box.Bottom}, stroke{box.Right, box.Top, box.Bottom})
		}
	}
	r = rules{joinStrokes(r.level), joinStrokes(r.upright)}
	if len(r.level)+len(r.upright) > mostStrokes {
		return rules{}
	}
	return r
}

// joinStrokes makes one of those that continue each other.
func joinStrokes(strokes []stroke) (joined []stroke) {
	slices.SortFunc(strokes, func(a, b stroke) int { return cmp.Compare(a.at, b.at) })
	for len(strokes) > 0 {
		end, at := 1, strokes[0].at
		for end < len(strokes) && strokes[end].at-at <= slack {
			end++
		}
		slices.SortFunc(strokes[:end], func(a, b stroke) int { return cmp.Compare(a.from, b.from) })
		for i, s := range strokes[:end] {
			if last := len(joined) - 1; i > 0 && s.from <= joined[last].to+slack {
				joined[last].to = max(joined[last].to, s.to)
			} else {
				joined = append(joined, stroke{at, s.from, s.to})
			}
		}
		strokes = strokes[end:]
	}
	return slices.DeleteFunc(joined, func(s stroke) bool { return !(s.to-s.from > 2*slack) })
}

// passes reports whether one of the strokes lies between low and high, and reaches over along.
func passes(strokes []stroke, low, high, along float64) bool {
	i, _ := slices.BinarySearchFunc(strokes, low, func(s stroke, at float64) int { return cmp.Compare(s.at, at) })
	for ; i < len(strokes) && strokes[i].at <= high; i++ {
		if strokes[i].from <= along && along <= strokes[i].to {
			return true
		}
	}
	return false
}

func (s stroke) meets(other stroke) bool {
	return s.from-slack <= other.at && other.at <= s.to+slack && other.from-slack <= s.at && s.at <= other.to+slack
}

// grids returns the groups of lines that touch.
func (r rules) grids() (grids []rules) {
	levelTaken, uprightTaken := make([]bool, len(r.level)), make([]bool, len(r.upright))
	for seed := range r.level {
		if levelTaken[seed] {
			continue
		}
		levelTaken[seed] = true
		g := rules{level: []stroke{r.level[seed]}}
		for l, u := 0, 0; l < len(g.level) || u < len(g.upright); {
			if l < len(g.level) {
				g.upright = append(g.upright, takeMeeting(r.upright, uprightTaken, g.level[l])...)
				l++
			} else {
				g.level = append(g.level, takeMeeting(r.level, levelTaken, g.upright[u])...)
				u++
			}
		}
		if len(g.level) >= 2 && len(g.upright) >= 1 {
			grids = append(grids, rules{joinStrokes(g.level), joinStrokes(g.upright)})
		}
	}
	return grids
}

func takeMeeting(strokes []stroke, taken []bool, with stroke) (found []stroke) {
	for i, s := range strokes {
		if !taken[i] && s.meets(with) {
			taken[i], found = true, append(found, s)
		}
	}
	return found
}

// edges returns where the strokes lie, and the ends of those that cross them, since a table may have no frame.
func edges(strokes, crossing []stroke) (at []float64) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, s := range crossing {
		low, high = min(low, s.from), max(high, s.to)
	}
	for _, s := range strokes {
		at = append(at, s.at)
	}
	if low < at[0]-2*slack {
		at = slices.Insert(at, 0, low)
	}
	if high > at[len(at)-1]+2*slack {
		at = append(at, high)
	}
	return slices.Compact(at)
}
