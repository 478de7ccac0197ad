// Package listener serves a Thrift API on one port to every kind of client. The first bytes of a connection tell
// which kind it is: HTTP, SASL, framed or unframed; then the binary or the compact protocol.
package listener

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net"
	"runtime/debug"
	"sync"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"golang.org/x/net/netutil"

	"github.com/skepdb/skep/auth"
)

// Limits on what a client may send, and on how long it may take.
const (
	MaxMessageBytes  = 100 << 20
	maxContainerSize = 1 << 20
	maxConnections   = 4096

	handshakeTimeout = 15 * time.Second
	stallTimeout     = 15 * time.Second // of silence within a request
	messageTimeout   = 5 * time.Minute  // to send a request over HTTP, or to take a reply
	lingerTimeout    = 2 * time.Second
	watchDelay       = 200 * time.Millisecond // a shorter call is not worth a goroutine that looks for a disconnect
)

func init() {
	// Generated processors would otherwise start a goroutine and a ticker for every call.
	thrift.ServerConnectivityCheckInterval = 0
}

// A Server answers calls with a Processor's functions. Their context carries the caller's auth.Identity, and
// ends when a socket client disconnects.
type Server struct {
	Processor thrift.TProcessor
	Auth      *auth.Authenticator
	TLS       *tls.Config // if set, every client must use it
}

// Serve accepts connections until ctx ends, then closes them and waits for their calls to return.
func (s *Server) Serve(ctx context.Context, l net.Listener) {
	l = netutil.LimitListener(l, maxConnections)
	context.AfterFunc(ctx, func() { l.Close() })
	var connections sync.WaitGroup
	defer connections.Wait()
	for {
		conn, err := l.Accept()
		switch {
		case err == nil:
			connections.Go(func() { s.serveConnection(ctx, conn) })
		case errors.Is(err, net.ErrClosed):
			return
		default: // out of file descriptors, most likely, which passes
			slog.Warn("cannot accept a connection", "cause", err)
			time.Sleep(100 * time.Millisecond)
		}
	}
}

func (s *Server) serveConnection(serving context.Context, conn net.Conn) {
	serving = auth.WithPeerAddress(serving, conn.RemoteAddr().String())
	ctx, cancel := context.WithCancel(serving)
	defer cancel()
	context.AfterFunc(ctx, func() { conn.Close() })
	defer func() {
		if p := recover(); p != nil {
			slog.Error("panic in a connection", "panic", p, "stack", string(debug.Stack()))
		}
	}()
	_ = conn.SetDeadline(time.Now().Add(handshakeTimeout)) // A closed connection fails at its next read.
	err := s.converse(serving, ctx, newPeer(conn))
	if err == nil || errors.Is(err, io.EOF) || ctx.Err() != nil {
		return
	}
	slog.Debug("connection dropped", "peer", conn.RemoteAddr(), "cause", err)
	// Closing with input unread resets the connection, and the client would lose our last words.
	if netErr, ok := errors.AsType[net.Error](err); !ok || !netErr.Timeout() {
		defer time.AfterFunc(lingerTimeout, cancel).Stop()
		_, _ = io.Copy(io.Discard, conn)
	}
}

// converse works out what the peer speaks, and answers it until it leaves.
func (s *Server) converse(serving, ctx context.Context, p *peer) error {
	if s.TLS != nil {
		p = newPeer(tls.Server(p.Conn, s.TLS))
	}
	first, err := p.in.Peek(1)
	if err != nil {
		return err
	}
	if 'A' <= first[0] && first[0] <= 'Z' {
		s.serveHTTP(serving, p)
		return nil
	}
	if first[0] == auth.SASLStart {
		login, err := s.Auth.Negotiate(ctx, p, p.RemoteAddr().String())
		if err != nil {
			return err
		}
		return s.serveCalls(auth.WithIdentity(ctx, login.Identity), p, newFramedTransport(p, login.Layer), nil)
	}
	t, err := bareTransport(p)
	if err != nil {
		return err
	}
	var refusal error
	if s.Auth.Required() {
		refusal = errors.New("This server requires authentication: connect with SASL")
	}
	return s.serveCalls(ctx, p, t, refusal)
}

// bareTransport tells framed from unframed messages. Both a frame and a message in the old binary form, which has
// no version, start with a length; what follows it is a protocol's mark in one, and a method's name in the other.
func bareTransport(p *peer) (*transport, error) {
	head, err := p.in.Peek(5)
	if err != nil {
		return nil, err
	}
	switch {
	case isProtocolMark(head[0]) || head[0] == 0 && !isProtocolMark(head[4]) && head[4] != 0:
		return &transport{in: p.in, out: p}, nil
	case head[0] <= MaxMessageBytes>>24:
		return newFramedTransport(p, nil), nil
	}
	return nil, errors.New("the client does not speak Thrift")
}

func isProtocolMark(b byte) bool { return b == thrift.VERSION_1>>24 || b == thrift.COMPACT_PROTOCOL_ID }

// serveCalls answers the calls of a socket client. Given a refusal, it answers the first call with that.
func (s *Server) serveCalls(ctx context.Context, p *peer, t *transport, refusal error) error {
	ctx, p.disconnected = context.WithCancel(ctx)
	defer p.disconnected()
	defer p.stopWatch()
	var protocol thrift.TProtocol
	for {
		if refusal == nil {
			if err := p.awaitRequest(t); err != nil {
				return err
			}
		}
		if protocol == nil {
			var err error
			if protocol, err = t.protocol(); err != nil {
				return err
			}
		}
		if err := s.call(ctx, t, watchedInput{protocol, p}, protocol, refusal); err != nil {
			return err
		}
	}
}
