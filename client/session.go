package client

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/gen-go/hs2"
)

// A Session is a session on a server. One goroutine uses it at a time.
type Session struct {
	config Config
	*link
	handle *hs2.TSessionHandle
}

// A link is one connection.
type link struct {
	*hs2.TCLIServiceClient
	hangUp func()
}

func (c Config) dial(ctx context.Context) (*link, error) {
	transport, hangUp, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	protocol := thrift.NewTBinaryProtocolConf(transport, limits)
	return &link{hs2.NewTCLIServiceClientProtocol(transport, protocol, protocol), hangUp}, nil
}

// Open connects, logs in and starts a session.
func Open(ctx context.Context, config Config) (*Session, error) {
	config.User = cmp.Or(config.User, "anonymous")
	l, err := config.dial(ctx)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, l.hangUp)()
	wishes := map[string]string{"use:database": cmp.Or(config.Database, "default")}
	for name, value := range config.Settings {
		if !strings.HasPrefix(name, "hivevar:") {
			name = "hiveconf:" + name
		}
		wishes["set:"+name] = value
	}
	reply, err := checked(l.OpenSession(ctx, &hs2.TOpenSessionReq{
		ClientProtocol: hs2.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V10, Username: &config.User, Configuration: wishes,
	}))
	if err != nil {
		l.hangUp()
		return nil, fmt.Errorf("cannot open a session on %s: %w", config.Address, err)
	}
	return &Session{config: config, link: l, handle: reply.SessionHandle}, nil
}

// patience is how long a server gets to cancel or close something before the connection is broken off.
const patience = 10 * time.Second

// Close ends the session.
func (s *Session) Close() error {
	defer s.hangUp()
	defer time.AfterFunc(patience, s.hangUp).Stop()
	_, err := checked(s.CloseSession(context.Background(), &hs2.TCloseSessionReq{SessionHandle: s.handle}))
	return err
}

// prompt returns the context for a call that the server should answer at once, and what to do when it has.
func (s *Session) prompt(ctx context.Context) (_ context.Context, answered func()) {
	if s.config.Silence == 0 {
		return ctx, func() {}
	}
	ctx, cancel := context.WithTimeout(ctx, s.config.Silence)
	stop := context.AfterFunc(ctx, s.hangUp)
	return ctx, func() {
		stop()
		cancel()
	}
}

// Ping returns an error if the server no longer has the session. Ending ctx breaks the connection off.
func (s *Session) Ping(ctx context.Context) error {
	defer context.AfterFunc(ctx, s.hangUp)()
	ctx, answered := s.prompt(ctx)
	defer answered()
	_, err := checked(s.GetInfo(ctx, &hs2.TGetInfoReq{SessionHandle: s.handle, InfoType: hs2.TGetInfoType_CLI_DBMS_NAME}))
	return err
}

// An Error is a failure that the server reported.
type Error struct {
	SQLState string
	Code     int32
	Message  string
}

func (e *Error) Error() string { return e.Message }

// checked turns a reply's status into an error.
func checked[R interface{ GetStatus() *hs2.TStatus }](reply R, err error) (R, error) {
	if err != nil {
		return reply, fmt.Errorf("the connection to the server failed: %w", err)
	}
	if status := reply.GetStatus(); status.StatusCode >= hs2.TStatusCode_ERROR_STATUS {
		return reply, &Error{status.GetSqlState(), status.GetErrorCode(), cmp.Or(status.GetErrorMessage(), status.StatusCode.String())}
	}
	return reply, nil
}
