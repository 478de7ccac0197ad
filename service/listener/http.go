package listener

import (
	"bufio"
	"context"
	"errors"
	"log/slog"
	"mime"
	"net"
	"net/http"
	"strings"

	"github.com/skepdb/skep/auth"
)

const thriftMediaType = "application/x-thrift"

// serveHTTP answers one connection's requests. A client keeps its session across connections, so calls get the
// server's context and not the connection's.
func (s *Server) serveHTTP(serving context.Context, p *peer) {
	only := &onlyConnection{next: make(chan net.Conn, 1), addr: p.LocalAddr()}
	only.next <- p
	server := http.Server{
		Handler:           http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.serveRequest(serving, w, r) }),
		ReadHeaderTimeout: handshakeTimeout, ReadTimeout: messageTimeout, MaxHeaderBytes: 256 << 10,
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
		ConnState: func(_ net.Conn, state http.ConnState) {
			if state == http.StateClosed {
				close(only.next)
			}
		},
	}
	_ = server.Serve(only) // It always ends with net.ErrClosed.
}

// An onlyConnection is a listener that gives one connection, and fails once that has closed.
type onlyConnection struct {
	next chan net.Conn
	addr net.Addr
}

func (l *onlyConnection) Accept() (net.Conn, error) {
	if conn, ok := <-l.next; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l *onlyConnection) Addr() net.Addr { return l.addr }
func (l *onlyConnection) Close() error   { return nil }

func (s *Server) serveRequest(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	if code, err := s.checkRequest(r); err != nil {
		w.Header().Set("Connection", "close")
		http.Error(w, err.Error(), code)
		return
	}
	id, err := s.Auth.AuthenticateHTTP(w, r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnauthorized)
		return
	}
	w.Header().Set("Content-Type", thriftMediaType)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	replied := false
	t := &transport{in: bufio.NewReader(r.Body), out: writerFunc(func(reply []byte) (int, error) {
		replied = true
		return w.Write(reply)
	})}
	protocol, err := t.protocol()
	if err == nil {
		err = s.call(auth.WithIdentity(ctx, id), t, protocol, protocol, nil)
	}
	if err != nil && !replied {
		http.Error(w, "The request is not a Thrift call", http.StatusBadRequest)
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(b []byte) (int, error) { return f(b) }

// checkRequest keeps web pages out: a browser says where a request comes from, cannot send Thrift's media type to
// another site without asking first, and names the page's own host when DNS has been made to lead that here.
func (s *Server) checkRequest(r *http.Request) (refusalCode int, _ error) {
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	switch {
	case r.Method != http.MethodPost:
		return http.StatusMethodNotAllowed, errors.New("This port takes Thrift calls by POST")
	case r.Header.Get("Origin") != "" || r.Header.Get("Sec-Fetch-Site") != "":
		return http.StatusForbidden, errors.New("Requests from web pages are refused")
	case mediaType != thriftMediaType && !strings.HasPrefix(mediaType, "application/vnd.apache.thrift."):
		return http.StatusUnsupportedMediaType, errors.New("The Content-Type must be " + thriftMediaType)
	case r.ContentLength > MaxMessageBytes:
		return http.StatusRequestEntityTooLarge, errMessageTooLarge
	}
	return http.StatusForbidden, s.Auth.CheckHost(r)
}
