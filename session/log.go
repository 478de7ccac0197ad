package session

import (
	"context"
	"sync"

	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/session/cursor"
)

const maxLogLines = 10000

// An operationLog is what a client is told of a statement's progress, and how much of it the client has read.
type operationLog struct {
	mu    sync.Mutex
	lines []string
	next  int
}

func (l *operationLog) add(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.lines) < maxLogLines {
		l.lines = append(l.lines, line)
	}
}

func (l *operationLog) fetch(ctx context.Context, page *cursor.Page, fromStart bool, maxRows int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if fromStart {
		l.next = 0
	}
	lines := l.lines[l.next:]
	lines = lines[:min(len(lines), maxRows)]
	if err := cursor.Of(task.TextColumns("operation_log"), task.Lines(lines)).Fetch(ctx, page, false, maxRows); err != nil {
		return err
	}
	page.First = int64(l.next)
	l.next += page.Len
	return nil
}
