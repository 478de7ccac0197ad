package session

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/session/cursor"
)

// RunScript runs statements in a session of their own, up to the first that fails, and drops their results.
func (m *Manager) RunScript(ctx context.Context, user, script string) error {
	s, err := m.Open(ctx, Options{User: user})
	if err != nil {
		return err
	}
	defer s.Close()
	for i, text := range syntax.Split(strings.TrimPrefix(script, "\ufeff")) {
		if err := s.runToEnd(ctx, text); err != nil {
			return fmt.Errorf("statement %d (%.60s): %w", i+1, strings.Join(strings.Fields(text), " "), err)
		}
	}
	return nil
}

func (s *Session) runToEnd(ctx context.Context, text string) error {
	op, err := s.Execute(ctx, Statement{Text: text})
	if err != nil {
		return err
	}
	defer op.Close()
	if err := cmp.Or(op.Wait(ctx).Err, ctx.Err()); err != nil || op.result == nil {
		return err
	}
	for page := new(cursor.Page); ; {
		if err := op.Fetch(ctx, page, false, 10000); err != nil || page.Len == 0 {
			return err
		}
	}
}
