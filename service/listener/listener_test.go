package listener

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/auth"
	"github.com/skepdb/skep/gen-go/hs2"
)

// greeter answers OpenSession with who is calling. Its other calls panic.
type greeter struct{ hs2.TCLIService }

func (greeter) OpenSession(ctx context.Context, _ *hs2.TOpenSessionReq) (*hs2.TOpenSessionResp, error) {
	return &hs2.TOpenSessionResp{Status: &hs2.TStatus{}, Configuration: map[string]string{"user": auth.Caller(ctx).User}}, nil
}

func newServer(a *auth.Authenticator) *Server {
	return &Server{Processor: hs2.NewTCLIServiceProcessor(greeter{}), Auth: a}
}

func start(t *testing.T, a *auth.Authenticator) (address string) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan struct{})
	go func() { newServer(a).Serve(t.Context(), l); close(done) }()
	t.Cleanup(func() { <-done })
	return l.Addr().String()
}

func dial(t *testing.T, address string) net.Conn {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}

func saslMessage(status byte, payload string) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{status}, uint32(len(payload))), payload...)
}

func plainLogin(user, password string) []byte {
	return append(saslMessage(auth.SASLStart, "PLAIN"), saslMessage(2, "\x00"+user+"\x00"+password)...)
}

func stream(conn io.ReadWriter) thrift.TTransport { return thrift.NewStreamTransportRW(conn) }

func clientOver(p thrift.TProtocol) *hs2.TCLIServiceClient {
	return hs2.NewTCLIServiceClient(thrift.NewTStandardClient(p, p))
}

func binaryClient(conn io.ReadWriter) *hs2.TCLIServiceClient {
	return clientOver(thrift.NewTBinaryProtocolConf(stream(conn), nil))
}

func greet(t *testing.T, c *hs2.TCLIServiceClient, wantUser string) {
	t.Helper()
	reply, err := c.OpenSession(t.Context(), &hs2.TOpenSessionReq{})
	if err != nil || reply.Configuration["user"] != wantUser {
		t.Fatalf("got %v, %v; want the user %q", reply, err, wantUser)
	}
}

func TestOnePortTakesEveryTransportAndProtocol(t *testing.T) {
	address := start(t, &auth.Authenticator{})
	protocols := map[string]thrift.TProtocolFactory{
		"binary":     thrift.NewTBinaryProtocolFactoryConf(nil),
		"old binary": thrift.NewTBinaryProtocolFactoryConf(&thrift.TConfiguration{TBinaryStrictWrite: new(false)}),
		"compact":    thrift.NewTCompactProtocolFactoryConf(nil),
	}
	for _, kind := range []string{"unframed", "framed", "SASL", "HTTP"} {
		for name, protocol := range protocols {
			t.Run(kind+" "+name, func(t *testing.T) {
				conn, user := dial(t, address), ""
				transport := stream(conn)
				switch kind {
				case "SASL":
					user = "ann"
					_, _ = conn.Write(plainLogin(user, "x"))
					_, _ = io.ReadFull(conn, make([]byte, 5))
					fallthrough
				case "framed":
					transport = thrift.NewTFramedTransportConf(transport, nil)
				case "HTTP":
					user = "bob"
					transport, _ = thrift.NewTHttpClient("http://bob:x@" + address + "/cliservice")
				}
				c := clientOver(protocol.GetProtocol(transport))
				greet(t, c, user)
				greet(t, c, user)
			})
		}
	}
}

func TestAnUnknownMethodLeavesTheConnectionOpen(t *testing.T) {
	c := binaryClient(dial(t, start(t, &auth.Authenticator{})))
	_, err := c.Client_().Call(t.Context(), "GetLog", &hs2.TOpenSessionReq{}, &hs2.TStatus{})
	if raised, ok := errors.AsType[thrift.TApplicationException](err); !ok || raised.TypeId() != thrift.UNKNOWN_METHOD {
		t.Fatalf("got %v", err)
	}
	greet(t, c, "")
}

func TestAPanicEndsOnlyItsConnection(t *testing.T) {
	address := start(t, &auth.Authenticator{})
	_, err := binaryClient(dial(t, address)).Client_().Call(t.Context(), "CloseSession", &hs2.TCLIServiceOpenSessionResult{}, &hs2.TStatus{})
	if err == nil || !strings.Contains(err.Error(), "Internal error processing CloseSession") {
		t.Errorf("got %v", err)
	}
	greet(t, binaryClient(dial(t, address)), "")
}

// openSession is the start of a call, up to the fields of its request.
const openSession = "\x80\x01\x00\x01\x00\x00\x00\x0bOpenSession\x00\x00\x00\x01\x0c\x00\x01"

func TestSizesOverTheLimitsAreRefusedBeforeTheirBytesCome(t *testing.T) {
	address := start(t, &auth.Authenticator{})
	for name, c := range map[string]struct{ request, want string }{
		"string":       {openSession + "\x0b\x00\x02\x7f\xff\xff\xff", "size exceeded"},
		"map":          {openSession + "\x0d\x00\x04\x0b\x0b\x00\x20\x00\x00", "exceeds the limit"},
		"nesting":      {openSession + strings.Repeat("\x0c\x00\x63", 100), "depth limit"},
		"SASL message": {"\x01\x7f\xff\xff\xff", "over the limit"},
		"mechanism":    {string(saslMessage(auth.SASLStart, "GSSAPI")), "Unsupported mechanism type GSSAPI"},
	} {
		conn := dial(t, address)
		_, _ = io.WriteString(conn, c.request)
		reply := make([]byte, 1024)
		if n, _ := conn.Read(reply); !bytes.Contains(bytes.ToLower(reply[:n]), bytes.ToLower([]byte(c.want))) {
			t.Errorf("%s: got %q", name, reply[:n])
		}
	}
}

func TestAStalledClientIsDroppedAndAnIdleOneIsNot(t *testing.T) {
	connect := func(t *testing.T) net.Conn {
		ours, theirs := net.Pipe()
		go newServer(&auth.Authenticator{}).serveConnection(t.Context(), theirs)
		return ours
	}
	for name, sent := range map[string]string{
		"silent": "", "in SASL": string(saslMessage(auth.SASLStart, "PLAIN")), "in a frame": "\x00\x00", "in a call": openSession, "in HTTP": "POST / HTT",
	} {
		synctest.Test(t, func(t *testing.T) {
			conn, start := connect(t), time.Now()
			_, _ = io.WriteString(conn, sent)
			_, _ = io.Copy(io.Discard, conn)
			if waited := time.Since(start); waited < handshakeTimeout || waited > handshakeTimeout+lingerTimeout {
				t.Errorf("%s: dropped after %v", name, waited)
			}
		})
	}
	synctest.Test(t, func(t *testing.T) {
		c := binaryClient(connect(t))
		greet(t, c, "")
		time.Sleep(24 * time.Hour)
		greet(t, c, "")
	})
}

func TestWithAuthenticationABareClientIsToldWhy(t *testing.T) {
	address := start(t, &auth.Authenticator{Passwords: []auth.PasswordChecker{auth.PasswordFile("none")}})
	_, err := binaryClient(dial(t, address)).OpenSession(t.Context(), &hs2.TOpenSessionReq{})
	if err == nil || !strings.Contains(err.Error(), "requires authentication") {
		t.Errorf("got %v", err)
	}
}

func TestAWebPageCannotDriveThePort(t *testing.T) {
	address := start(t, &auth.Authenticator{})
	for name, c := range map[string]struct {
		change func(*http.Request)
		want   int
	}{
		"a client":       {func(*http.Request) {}, http.StatusOK},
		"a link":         {func(r *http.Request) { r.Method = http.MethodGet }, http.StatusMethodNotAllowed},
		"a form":         {func(r *http.Request) { r.Header.Set("Content-Type", "text/plain") }, http.StatusUnsupportedMediaType},
		"a script":       {func(r *http.Request) { r.Header.Set("Origin", "https://example.com") }, http.StatusForbidden},
		"a rebound name": {func(r *http.Request) { r.Host = "example.com:10000" }, http.StatusForbidden},
	} {
		request, _ := http.NewRequest(http.MethodPost, "http://"+address, strings.NewReader(openSession+"\x08\x00\x01\x00\x00\x00\x05\x00\x00"))
		request.Header.Set("Content-Type", thriftMediaType)
		c.change(request)
		reply, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if reply.Body.Close(); reply.StatusCode != c.want {
			t.Errorf("%s: got %s", name, reply.Status)
		}
	}
}

// A script is a connection that says its piece and closes.
type script struct {
	net.Conn
	in io.Reader
}

func (s script) Read(b []byte) (int, error)  { return s.in.Read(b) }
func (s script) Write(b []byte) (int, error) { return len(b), nil }

func FuzzConnection(f *testing.F) {
	call := openSession + "\x08\x00\x01\x00\x00\x00\x05\x00\x00"
	frame := append(binary.BigEndian.AppendUint32(nil, uint32(len(call))), call...)
	for _, seed := range [][]byte{[]byte(call), frame, append(plainLogin("ann", "x"), frame...), []byte("\x82\x21\x01\x0bOpenSession\x1c\x15\x0a\x00\x00")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sent []byte) {
		conn, _ := net.Pipe()
		defer conn.Close()
		// converse has no recovery of its own outside a call, so a panic fails the test.
		_ = newServer(&auth.Authenticator{}).converse(t.Context(), t.Context(), newPeer(script{conn, bytes.NewReader(sent)}))
	})
}
