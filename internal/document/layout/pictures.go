package layout

import (
	"math"
	"slices"
)

// smallestPicture is in points. What is smaller is an icon or a bullet.
const smallestPicture = 36

// A Picture is an image or a drawing.
type Picture struct {
	Box
	// Text describes it, if the file does.
	Text string
}

// dropOrnaments removes icons, backgrounds, and the logos that stand at the same edge of many pages.
func dropOrnaments(pages []Page) {
	placeOf := func(p Picture) Picture {
		return Picture{Box{math.Round(p.Left), math.Round(p.Top), math.Round(p.Right), math.Round(p.Bottom)}, p.Text}
	}
	uses := map[Picture]int{}
	for _, page := range pages {
		for _, p := range page.Pictures {
			uses[placeOf(p)]++
		}
	}
	for i, page := range pages {
		pages[i].Pictures = slices.DeleteFunc(page.Pictures, func(p Picture) bool {
			_, y := p.middle()
			isLogo := uses[placeOf(p)] > 1 && min(y-page.Top, page.Bottom-y) < marginShare*page.Height()
			isBackground := p.Width()*p.Height() > 0.8*page.Width()*page.Height() && len(page.Words) > 0
			return isLogo || p.Text == "" && (isBackground || min(p.Width(), p.Height()) < smallestPicture)
		})
	}
}

// withPictures puts each picture before the first block that is below it, or else last.
func withPictures(blocks []block, pictures []Picture) (all []block) {
	before := make([][]block, len(blocks)+1)
	for i, p := range pictures {
		_, y := p.middle()
		at := slices.IndexFunc(blocks, func(b block) bool { return b.lines[0].Top > y && b.lines[0].Left < p.Right })
		if at < 0 {
			at = len(blocks)
		}
		before[at] = append(before[at], block{picture: &pictures[i], isAside: true})
	}
	for i, b := range blocks {
		all = append(append(all, before[i]...), b)
	}
	return append(all, before[len(blocks)]...)
}
