package listener

import (
	"bufio"
	"context"
	"net"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
)

// A peer is a connection whose next bytes can be looked at before they are read.
type peer struct {
	net.Conn
	in        *bufio.Reader
	inRequest bool

	disconnected func()      // ends the context of calls
	watcher      *time.Timer // unless nil, starts or has started awaiting the next request
	watched      chan error
}

func newPeer(conn net.Conn) *peer {
	p := &peer{Conn: conn, watched: make(chan error, 1)}
	p.in = bufio.NewReader(readerFunc(func(b []byte) (int, error) {
		if p.inRequest {
			_ = conn.SetReadDeadline(time.Now().Add(stallTimeout))
		}
		return conn.Read(b)
	}))
	return p
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(b []byte) (int, error) { return f(b) }

func (p *peer) Read(b []byte) (int, error) { return p.in.Read(b) }

// Write gives up on a client that takes nothing, which would otherwise hold its reply in memory for ever.
func (p *peer) Write(b []byte) (int, error) {
	_ = p.SetWriteDeadline(time.Now().Add(messageTimeout))
	return p.Conn.Write(b)
}

// awaitRequest lets a client be idle between calls for as long as it likes, but not within one.
func (p *peer) awaitRequest(t *transport) error {
	if started := p.stopWatch(); started {
		return <-p.watched
	}
	if t.in.Buffered() > 0 {
		return nil
	}
	return p.awaitByte()
}

// watch notices a client that leaves during a long call. The call must have read all of its request.
func (p *peer) watch() {
	if p.watcher != nil {
		return
	}
	p.watcher = time.AfterFunc(watchDelay, func() {
		err := p.awaitByte()
		if err != nil {
			p.disconnected()
		}
		p.watched <- err
	})
}

func (p *peer) stopWatch() (started bool) {
	started = p.watcher != nil && !p.watcher.Stop()
	p.watcher = nil
	return started
}

// A watchedInput starts its peer's watch at the end of each request.
type watchedInput struct {
	thrift.TProtocol
	peer *peer
}

func (w watchedInput) ReadMessageEnd(ctx context.Context) error {
	w.peer.watch()
	return w.TProtocol.ReadMessageEnd(ctx)
}

func (p *peer) awaitByte() error {
	p.inRequest = false
	_ = p.SetReadDeadline(time.Time{})
	_, err := p.in.Peek(1)
	p.inRequest = true
	return err
}
