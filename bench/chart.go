package main

import (
	"fmt"
	"html"
	"strings"

	"github.com/yoink-browser/yoink/bench/shop"
)

// The chart's measures, in pixels.
const (
	chartWidth = 820
	margin     = 24
	barsLeft   = 240
	longestBar = 356
	barHeight  = 16
	rowHeight  = 23
)

// The background is opaque so that the chart reads on a dark page too.
const chartFrame = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img" font-family="system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif" font-size="13" fill="#1f2933">
<title>Right pages a second, by shop and crawler</title>
<style>.title{font-size:18px;font-weight:700}.shop{font-size:14px;font-weight:700}.name{text-anchor:end}.rate{font-weight:700}.note{fill:#616e7c}.ours{fill:#0b7285}.peer{fill:#b0b8c1}</style>
<rect width="100%%" height="100%%" rx="8" fill="#fff"/>
%[3]s</svg>
`

type canvas struct {
	svg strings.Builder
	// y is the baseline of the last row drawn.
	y int
}

// chart draws a bar for each result. Each shop has its own scale, or the fastest shop would flatten the others.
func chart(rs results) string {
	c := &canvas{y: margin}
	c.line(14, "title", "Right pages a second")
	c.line(20, "note", fmt.Sprintf("A crawl of a %d-page shop, start-up included. Longer is better, and each shop has its own scale.", rs[0].Pages))
	for _, kind := range shop.Kinds {
		entries := rs.ofShop(kind)
		if len(entries) == 0 {
			continue
		}
		c.line(36, "shop", shopLabels[kind])
		fastest := 0.1
		for _, e := range entries {
			fastest = max(fastest, e.rate())
		}
		for _, e := range entries {
			c.bar(e, e.rate()/fastest, remark(rs, e))
		}
	}
	return fmt.Sprintf(chartFrame, chartWidth, c.y+margin, c.svg.String())
}

func remark(rs results, e entry) string {
	if e.fewestRight() < e.Pages {
		return rightCell(e.result) + " pages right"
	}
	if tuned, ok := rs.find(e.Shop, crawleeTuned); ok && tuned.rate() > 0 && !e.contestant.isPeer() {
		return figure(e.rate()/tuned.rate(), 1) + "× tuned Crawlee"
	}
	return ""
}

func (c *canvas) line(advance int, class, text string) {
	c.y += advance
	fmt.Fprintf(&c.svg, `<text x="%d" y="%d" class="%s">%s</text>`+"\n", margin, c.y, class, html.EscapeString(text))
}

func (c *canvas) bar(e entry, share float64, note string) {
	c.y += rowHeight
	class := "ours"
	if e.contestant.isPeer() {
		class = "peer"
	}
	length := max(1, share*longestBar)
	fmt.Fprintf(&c.svg, `<text x="%d" y="%d" class="name">%s</text>`, barsLeft-10, c.y, html.EscapeString(e.label(e.contestant)))
	fmt.Fprintf(&c.svg, `<rect x="%d" y="%d" width="%.1f" height="%d" rx="2" class="%s"/>`, barsLeft, c.y-barHeight+4, length, barHeight, class)
	fmt.Fprintf(&c.svg, `<text x="%.1f" y="%d"><tspan class="rate">%.1f</tspan><tspan dx="8" class="note">%s</tspan></text>`+"\n", barsLeft+length+8, c.y, e.rate(), note)
}
