package metastore

import "context"

// eventLifetime is how long the notification log keeps an event, in seconds: Hive's default.
const eventLifetime = 24 * 60 * 60

// AddEvent appends to the notification log, and drops the events that have expired.
func (tx *Tx) AddEvent(e Event) {
	tx.exec(`DELETE FROM events WHERE time < ?`, e.Time-eventLifetime)
	tx.exec(`INSERT INTO events VALUES (NULL, ?, ?)`, e.Time, tx.encode(e))
}

// Events returns up to limit events that follow the one with an ID. A negative limit is none.
func (s *Store) Events(ctx context.Context, after int64, limit int) ([]Event, error) {
	return query(ctx, s, scanDocument[Event],
		`SELECT json_set(document, '$.ID', id) FROM events WHERE id > ? ORDER BY id LIMIT ?`, after, limit)
}

// LastEventID returns the ID of the newest event there has been, or 0.
func (s *Store) LastEventID(ctx context.Context) (int64, error) {
	return first(query(ctx, s, scanValue[int64], `SELECT seq FROM sqlite_sequence WHERE name = 'events'`))
}

// A NoteKind is a group of notes of one type. A note is something other than an object that must outlive a crash.
type NoteKind[T any] string

// All returns the notes of the kind.
func (k NoteKind[T]) All(ctx context.Context, s *Store) ([]T, error) {
	return query(ctx, s, scanDocument[T], `SELECT document FROM notes WHERE kind = ?`, string(k))
}

// Put adds or replaces a note.
func (k NoteKind[T]) Put(tx *Tx, key string, note T) {
	tx.exec(`REPLACE INTO notes VALUES (?, ?, ?)`, string(k), key, tx.encode(note))
}

// Delete removes a note.
func (k NoteKind[T]) Delete(tx *Tx, key string) {
	tx.exec(`DELETE FROM notes WHERE kind = ? AND key = ?`, string(k), key)
}
