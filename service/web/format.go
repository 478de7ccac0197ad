package web

import (
	"fmt"
	"html/template"
	"net/url"
	"strings"
	"time"
)

// formats are the functions that templates call.
var formats = template.FuncMap{
	"seconds": func(seconds float64) string {
		if seconds < 1 {
			return fmt.Sprintf("%.1f ms", seconds*1000)
		}
		return time.Duration(seconds * float64(time.Second)).Round(10 * time.Millisecond).String()
	},
	"megabytes": func(bytes float64) string { return fmt.Sprintf("%.0f MB", bytes/(1<<20)) },
	"clock":     func(t time.Time) string { return t.Format(time.DateTime) },
	"segment":   url.PathEscape,
	// line shortens text to one line of at most so many characters.
	"line": func(limit int, text string) string {
		if runes := []rune(strings.Join(strings.Fields(text), " ")); len(runes) > limit {
			return string(runes[:limit-1]) + "…"
		}
		return strings.Join(strings.Fields(text), " ")
	},
}
