package listener

import (
	"bufio"
	"net"
	"time"
)

// A peer is a connection whose next bytes can be looked at before they are read.
type peer struct {
	net.Conn
	in        *bufio.Reader
	inRequest bool
}

func newPeer(conn net.Conn) *peer {
	p := &peer{Conn: conn}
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
	if t.in.Buffered() > 0 {
		return nil
	}
	p.inRequest = false
	_ = p.SetReadDeadline(time.Time{})
	_, err := p.in.Peek(1)
	p.inRequest = true
	return err
}
