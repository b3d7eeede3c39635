package main

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"slices"
)

// The chart's layout, in pixels.
const (
	chartWidth          = 640
	plotLeft, plotRight = 215, 590
	plotTop             = 52
	rowHeight, barSize  = 17, 11
	groupGap            = 9
)

// The chart has no background, and these have enough contrast on both white and black.
const (
	inkColor    = "#767d86"
	fasterColor = "#2f81d6"
	slowerColor = "#d1702b"
)

// chart draws each speed-up as a bar from 1 on a logarithmic axis, where twice as fast is as long as twice as slow.
func chart(speedups []speedup) []byte {
	all := append(factors(speedups), 1, 2)
	low, high := math.Log2(slices.Min(all)), math.Log2(slices.Max(all))
	x := func(factor float64) float64 {
		return plotLeft + (math.Log2(factor)-low)/(high-low)*(plotRight-plotLeft)
	}
	groups := byFolder(speedups)
	bottom := plotTop + len(speedups)*rowHeight + (len(groups)-1)*groupGap

	var svg bytes.Buffer
	element := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	element(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" `+
		`font-family="system-ui, sans-serif" font-size="12" fill="%s">`, chartWidth, bottom+8, inkColor)
	element(`<title>Ferry's speed-up over its fastest peer, by program</title>`)
	element(`<text x="8" y="18" font-size="14" font-weight="600">Run time: speed-up over the fastest peer</text>`)
	for power := math.Ceil(low); power <= high; power++ {
		tick := math.Exp2(power)
		element(`<path d="M%.1f %dV%d" stroke="%s" stroke-opacity="0.3"/>`, x(tick), plotTop-4, bottom, inkColor)
		element(`<text x="%.1f" y="%d" text-anchor="middle">%g×</text>`, x(tick), plotTop-9, tick)
	}
	y := plotTop
	for _, group := range groups {
		element(`<text x="8" y="%d" font-weight="600">%s</text>`, y+barSize-1, html.EscapeString(group[0].folder))
		for _, s := range group {
			left, right, color := x(1), x(s.factor), fasterColor
			if s.factor < 1 {
				left, right, color = right, left, slowerColor
			}
			element(`<text x="%d" y="%d" text-anchor="end">%s</text>`, plotLeft-10, y+barSize-1, html.EscapeString(s.program))
			element(`<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`, left, y, right-left, barSize, color)
			element(`<text x="%.1f" y="%d">%s</text>`, right+5, y+barSize-1, ratio(s.factor))
			y += rowHeight
		}
		y += groupGap
	}
	element(`</svg>`)
	return svg.Bytes()
}
