package main

import (
	"fmt"
	"html"
	"math"
	"strings"
)

var peerColours = map[string]string{duckDB: "#999999", hive: "#e69f00", spark: "#d55e00", trino: "#0072b2"}

// chart draws each peer's ratios as dots on a logarithmic axis.
func (r *report) chart() string {
	const (
		left, top, rowHeight, decade = 400.0, 50.0, 20.0, 100.0
		least, most                  = -1.0, 4.0 // powers of ten
	)
	x := func(power float64) float64 { return left + decade*(min(max(power, least), most)-least) }
	height := top + rowHeight*float64(len(r.rows))
	var s strings.Builder
	fmt.Fprintf(&s, `<svg xmlns="http://www.w3.org/2000/svg" width="%g" height="%g" font-family="sans-serif" font-size="12">`+
		"\n"+`<rect width="100%%" height="100%%" fill="white"/>`+"\n", x(most)+30, height)
	text := func(x, y float64, anchor, colour, words string) {
		fmt.Fprintf(&s, `<text x="%g" y="%g" text-anchor="%s" fill="%s">%s</text>`+"\n", x, y, anchor, colour, html.EscapeString(words))
	}
	text(left-10, 15, "end", "black", "A peer's time or size, as a multiple of Skep's")
	for power := least; power <= most; power++ {
		fmt.Fprintf(&s, `<path d="M%g %gV%g" stroke="#ddd"/>`+"\n", x(power), top-10, height)
		text(x(power), top-15, "middle", "black", fmt.Sprintf("%g×", math.Pow(10, power)))
	}
	for i, line := range r.rows {
		text(left-10, top+rowHeight*float64(i)+4, "end", "black", line.title)
	}
	for n, peer := range r.peers {
		if peer == skep {
			continue
		}
		text(left+70*float64(n-1), 15, "start", peerColours[peer], "● "+peerTitles[peer])
		for i, line := range r.rows {
			if theirs, ours, _ := line.sums(peer); theirs > 0 && ours > 0 {
				fmt.Fprintf(&s, `<circle cx="%.1f" cy="%g" r="5" fill="%s"/>`+"\n",
					x(math.Log10(theirs/ours)), top+rowHeight*float64(i), peerColours[peer])
			}
		}
	}
	return s.String() + "</svg>\n"
}
