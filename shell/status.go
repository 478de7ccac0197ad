package shell

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

const (
	barWidth = 40
	// barDelay keeps the bar from flickering for quick statements.
	barDelay = 300 * time.Millisecond
	erase    = "\r\x1b[K"
)

// A statusLine is the progress bar of one statement, which gives way to anything else that is printed.
type statusLine struct {
	out   io.Writer
	start time.Time

	mu           sync.Mutex
	drawn, ended bool
}

func (l *statusLine) draw(share float64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if elapsed := time.Since(l.start); elapsed > barDelay && !l.ended {
		share = min(max(share, 0), 1)
		fmt.Fprintf(l.out, "%s[%-*s] %3.0f%%  %.1f s", erase, barWidth, strings.Repeat("=", int(share*barWidth)), 100*share, elapsed.Seconds())
		l.drawn = true
	}
}

func (l *statusLine) print(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.clear()
	fmt.Fprintln(l.out, line)
}

func (l *statusLine) end() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.clear()
	l.ended = true
}

func (l *statusLine) clear() {
	if l.drawn {
		fmt.Fprint(l.out, erase)
	}
	l.drawn = false
}
