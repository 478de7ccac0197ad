package web

import (
	"fmt"
	"slices"

	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/engine/hook"
	"github.com/skepdb/skep/session"
)

// The measures of a drawing, in pixels.
const (
	boxWidth, boxHeight = 250, 58
	columnGap, rowGap   = 50, 16
)

// A graph is a statement's stages laid out from left to right, each after those that it waits for.
type graph struct {
	Width, Height       int
	BoxWidth, BoxHeight int
	Boxes               []box
	Arrows              []string // SVG paths
}

type box struct {
	driver.Stage
	X, Y    int
	Ended   bool
	Seconds float64
}

func graphOf(q session.Query) graph {
	g := graph{BoxWidth: boxWidth, BoxHeight: boxHeight}
	heights := map[int]int{} // of each column so far, by its X
	for _, stage := range q.Stages {
		b := box{Stage: stage}
		for _, earlier := range stage.After {
			b.X = max(b.X, g.Boxes[earlier].X+boxWidth+columnGap)
		}
		b.Y = heights[b.X]
		heights[b.X] += boxHeight + rowGap
		if i := slices.IndexFunc(q.Timings, func(t hook.Timing) bool { return t.Step == stage.Name }); i >= 0 {
			b.Ended, b.Seconds = true, q.Timings[i].Seconds
		}
		for _, earlier := range stage.After {
			g.Arrows = append(g.Arrows, arrow(g.Boxes[earlier], b))
		}
		g.Boxes, g.Width, g.Height = append(g.Boxes, b), max(g.Width, b.X+boxWidth), max(g.Height, b.Y+boxHeight)
	}
	return g
}

func arrow(from, to box) string {
	fromY, toY, bend := from.Y+boxHeight/2, to.Y+boxHeight/2, to.X-columnGap/2
	return fmt.Sprintf("M%d %d C%d %d %d %d %d %d m-7 -4 l7 4 l-7 4", from.X+boxWidth, fromY, bend, fromY, bend, toY, to.X, toY)
}
