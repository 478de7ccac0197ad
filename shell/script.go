package shell

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
)

// A statement is a piece of a script.
type statement struct {
	text   string
	script string      // its name, or empty for what was typed
	pos    hiveerr.Pos // where it starts
}

// cut finds the first statement in text. One that starts with ! is a command of the shell's, and ends with its line.
// end is len(text) if more of it may follow.
func cut(text string) (start, end int) {
	start, end = syntax.FirstStatement(text)
	if strings.HasPrefix(text[start:], "!") {
		if n := strings.IndexAny(text[start:], ";\n"); n >= 0 {
			return start, start + n
		}
	}
	return start, end
}

// isComplete reports whether text holds no statement that lacks its end.
func isComplete(text string) bool {
	for {
		start, end := cut(text)
		if end == len(text) {
			return start == end
		}
		text = text[end+1:]
	}
}

// statements reads a script as it arrives, so that a program can feed the shell through a pipe.
func statements(name string, script io.Reader) iter.Seq2[statement, error] {
	return func(yield func(statement, error) bool) {
		lines := bufio.NewReader(transform.NewReader(script, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
		pos := hiveerr.Pos{Line: 1}
		for pending, last := "", false; !last; {
			more, err := readToEnding(lines, len(pending))
			if last = errors.Is(err, io.EOF); err != nil && !last {
				yield(statement{}, err)
				return
			}
			for pending += more; pending != ""; {
				start, end := cut(pending)
				if end == len(pending) && !last {
					break
				}
				text := strings.TrimSpace(pending[start:end])
				if text != "" && !yield(statement{text, name, after(pos, pending[:start])}, nil) {
					return
				}
				end = min(end+1, len(pending))
				pos, pending = after(pos, pending[:end]), pending[end:]
			}
		}
	}
}

// readToEnding reads lines up to one that may end a statement. While more are at hand it reads at least atLeast
// bytes, so that a long statement with many quoted semicolons is not scanned again for each.
func readToEnding(lines *bufio.Reader, atLeast int) (string, error) {
	var text strings.Builder
	for mayEnd := false; ; {
		line, err := lines.ReadString('\n')
		text.WriteString(strings.Replace(line, "\r\n", "\n", 1))
		mayEnd = mayEnd || strings.ContainsAny(line, ";!")
		if err != nil || mayEnd && (text.Len() >= atLeast || lines.Buffered() == 0) {
			return text.String(), err
		}
	}
}

// after returns the place that follows text which starts at pos.
func after(pos hiveerr.Pos, text string) hiveerr.Pos {
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		pos, text = hiveerr.Pos{Line: pos.Line + strings.Count(text, "\n")}, text[last+1:]
	}
	pos.Col += utf8.RuneCountInString(text)
	return pos
}
