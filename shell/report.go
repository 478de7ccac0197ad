package shell

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/skepdb/skep/hiveerr"
)

// A server gives a fault's place only in its message, as Hive words it.
var (
	place       = regexp.MustCompile(`(?:[Ll]ine |(Exception ))(\d+):(\d+) `)
	boilerplate = regexp.MustCompile(`^Error while \w+ statement: (FAILED: )?(\w+Exception |Execution Error: )?`)
)

// excerptWidth is how many characters are shown on each side of a fault.
const excerptWidth = 70

// describe words a failure as compilers do: the place in the script, the cause, and the line with a mark under it.
func (s statement) describe(err error) string {
	message, pos, excerpt := err.Error(), s.pos, ""
	if at := place.FindStringSubmatch(message); at != nil {
		line, _ := strconv.Atoi(at[2])
		col, _ := strconv.Atoi(at[3])
		if lines := strings.Split(s.text, "\n"); line >= 1 && line <= len(lines) && col <= len([]rune(lines[line-1])) {
			message, excerpt = strings.Replace(message, at[0], at[1], 1), mark([]rune(lines[line-1]), col)
			if line == 1 {
				col += s.pos.Col
			}
			pos = hiveerr.Pos{Line: s.pos.Line + line - 1, Col: col}
		}
	}
	message = printable(boilerplate.ReplaceAllString(message, ""))
	if s.script == "" {
		return "Error: " + message + "\n" + excerpt
	}
	return fmt.Sprintf("%s:%d:%d: %s\n%s", s.script, pos.Line, pos.Col+1, message, excerpt)
}

func mark(line []rune, col int) string {
	shown := func(text []rune) string { return printable(strings.ReplaceAll(string(text), "\t", "    ")) }
	before, rest := shown(line[max(col-excerptWidth, 0):col]), shown(line[col:min(col+excerptWidth, len(line))])
	return "  " + before + rest + "\n  " + strings.Repeat(" ", uniseg.StringWidth(before)) + "^\n"
}
