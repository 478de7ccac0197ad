package main

import (
	"fmt"
	"html"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var peerColours = map[string]string{duckDB: "#999999", hive: "#e69f00", spark: "#d55e00", trino: "#0072b2"}

var ratioInCell = regexp.MustCompile(`\(([\d.]+)×\)`)

// chart draws each peer's ratios as dots on a logarithmic axis.
func (f figures) chart() string {
	f = slices.DeleteFunc(slices.Clone(f), func(line tableLine) bool { return !ratioInCell.MatchString(line.String()) })
	const (
		left, top, rowHeight, decade = 440.0, 50.0, 16.0, 100.0
		least, most                  = -1.0, 4.0 // powers of ten
	)
	x := func(power float64) float64 { return left + decade*(min(max(power, least), most)-least) }
	height := top + rowHeight*float64(len(f))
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
	fmt.Fprintf(&s, `<path d="M%.1f %gV%g" stroke="#888" stroke-dasharray="3"/>`+"\n", x(math.Log10(wantedLead)), top-10, height)
	text(x(math.Log10(wantedLead)), top-15, "middle", "#666", fmt.Sprint(wantedLead, "×"))
	for n, peer := range everyPeer[1:] {
		text(left+70*float64(n), 15, "start", peerColours[peer], "● "+peerTitles[peer])
	}
	for i, line := range f {
		y := top + rowHeight*float64(i)
		text(left-10, y+4, "end", "black", strings.ReplaceAll(line[0], "`", ""))
		for n, cell := range line[1:min(len(line), 1+len(everyPeer))] {
			if match := ratioInCell.FindStringSubmatch(cell); match != nil {
				ratio, _ := strconv.ParseFloat(match[1], 64) // What is no number is drawn at the axis's end.
				fmt.Fprintf(&s, `<circle cx="%.1f" cy="%g" r="4" fill="%s"/>`+"\n", x(math.Log10(ratio)), y, peerColours[everyPeer[n]])
			}
		}
	}
	return s.String() + "</svg>\n"
}
