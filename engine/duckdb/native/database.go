package native

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	duck "github.com/duckdb/duckdb-go-bindings"
)

// A Database is one in-memory DuckDB instance with a pool of connections. It is safe for concurrent use.
type Database struct {
	handle     duck.Database
	perConnect string

	mu     sync.Mutex
	idle   []duck.Connection
	broken bool
	closed bool

	registering sync.Mutex
	functions   map[string]bool
}

const maxIdleConnections = 16

// Open starts an instance with the options, runs setUp once, and runs perConnect on each new connection.
func Open(options map[string]string, setUp, perConnect string) (*Database, error) {
	var config duck.Config
	duck.CreateConfig(&config)
	defer duck.DestroyConfig(&config)
	for name, value := range options {
		if duck.SetConfig(config, name, value) != duck.StateSuccess {
			return nil, fmt.Errorf("DuckDB refused %s=%s", name, value)
		}
	}
	db := &Database{perConnect: perConnect, functions: map[string]bool{}}
	var message string
	if duck.OpenExt(":memory:", &db.handle, config, &message) != duck.StateSuccess {
		return nil, errors.New("starting DuckDB: " + message)
	}
	conn, err := db.acquire()
	if err == nil {
		err = errors.Join(registerTableFunction(conn), runScript(conn, setUp))
		db.release(conn)
	}
	if err != nil {
		db.Close()
		return nil, fmt.Errorf("starting DuckDB: %w", err)
	}
	return db, nil
}

// Close gives up the instance, which lives on until its last open Result is closed.
func (db *Database) Close() {
	db.mu.Lock()
	defer db.mu.Unlock()
	for i := range db.idle {
		duck.Disconnect(&db.idle[i])
	}
	db.idle, db.closed = nil, true
	duck.Close(&db.handle)
}

// Broken reports whether DuckDB has declared the instance unusable.
func (db *Database) Broken() bool {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.broken
}

// ErrClosed is the error of a statement that starts after Close.
var ErrClosed = errors.New("the query engine is closed")

func (db *Database) acquire() (duck.Connection, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	var conn duck.Connection
	if db.closed {
		return conn, ErrClosed
	}
	if last := len(db.idle) - 1; last >= 0 {
		conn, db.idle = db.idle[last], db.idle[:last]
		return conn, nil
	}
	if duck.Connect(db.handle, &conn) != duck.StateSuccess {
		db.broken = true
		return conn, errors.New("DuckDB refused a connection")
	}
	err := runScript(conn, db.perConnect)
	if err != nil {
		duck.Disconnect(&conn)
	}
	return conn, err
}

func (db *Database) release(conn duck.Connection) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.closed || len(db.idle) == maxIdleConnections {
		duck.Disconnect(&conn)
		return
	}
	db.idle = append(db.idle, conn)
}

func runScript(conn duck.Connection, script string) error {
	if script == "" {
		return nil
	}
	var result duck.Result
	defer duck.DestroyResult(&result)
	if duck.Query(conn, script, &result) != duck.StateSuccess {
		return errors.New(duck.ResultError(&result))
	}
	return nil
}

func (db *Database) registerFunctions(conn duck.Connection, p *Program) error {
	db.registering.Lock()
	defer db.registering.Unlock()
	for name, function := range p.functions {
		if !db.functions[name] {
			if err := function.register(conn); err != nil {
				return err
			}
			db.functions[name] = true
		}
	}
	return nil
}

// An Error is DuckDB's own refusal or failure.
type Error struct {
	Class   string // such as "Out of Memory"
	Message string // one line
}

func (e *Error) Error() string { return e.Class + " Error: " + e.Message }

// explain returns the error that lies behind a message of DuckDB's.
func (db *Database) explain(p *Program, message string) error {
	if p.ctx.Err() != nil {
		return context.Cause(p.ctx)
	}
	if err := p.failure(message); err != nil {
		return err
	}
	line, _, _ := strings.Cut(message, "\n")
	class, text, ok := strings.Cut(line, " Error: ")
	if !ok {
		class, text = "Engine", line
	}
	if class == "FATAL" || class == "INTERNAL" {
		db.mu.Lock()
		db.broken = true
		db.mu.Unlock()
	}
	return &Error{Class: class, Message: text}
}
