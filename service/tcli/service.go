// Package tcli is TCLIService, the API of HiveServer2.
package tcli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/auth"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/gen-go/hs2"
	"github.com/skepdb/skep/session"
	"github.com/skepdb/skep/settings"
)

const (
	newestProtocol = hs2.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V10
	columnarSince  = hs2.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V6
	rareTypesSince = hs2.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V7
	timedOutSince  = hs2.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V9
	proxyUserKey   = "hive.server2.proxy.user"
	anonymous      = "anonymous"
	maxNameLength  = 128
)

// HiveVersion is the release of Hive whose answers Skep gives.
const HiveVersion = "4.0.1"

type service struct {
	sessions *session.Manager
	auth     *auth.Authenticator
}

// NewProcessor returns the API over the sessions.
func NewProcessor(sessions *session.Manager, authenticator *auth.Authenticator) thrift.TProcessor {
	s := &service{sessions: sessions, auth: authenticator}
	processor := hs2.NewTCLIServiceProcessor(s)
	processor.AddToProcessorMap(fetchMethod, &directFetch{s, processor.ProcessorMap()[fetchMethod]})
	return processor
}

func protocolOf(s *session.Session) hs2.TProtocolVersion { return hs2.TProtocolVersion(s.Protocol) }

func handleOf(id *hs2.THandleIdentifier) (h session.Handle) {
	copy(h.ID[:], id.GUID)
	copy(h.Secret[:], id.Secret)
	return h
}

func identifierOf(h session.Handle) *hs2.THandleIdentifier {
	return &hs2.THandleIdentifier{GUID: h.ID[:], Secret: h.Secret[:]}
}

// The requests that name a session or an operation.
type (
	sessionRequest   interface{ GetSessionHandle() *hs2.TSessionHandle }
	operationRequest interface{ GetOperationHandle() *hs2.TOperationHandle }
)

func (s *service) session(ctx context.Context, req sessionRequest) (*session.Session, error) {
	return s.sessions.Session(ctx, handleOf(req.GetSessionHandle().SessionId))
}

func (s *service) operation(ctx context.Context, req operationRequest) (*session.Operation, error) {
	return s.sessions.Operation(ctx, handleOf(req.GetOperationHandle().OperationId))
}

func (s *service) OpenSession(ctx context.Context, req *hs2.TOpenSessionReq) (*hs2.TOpenSessionResp, error) {
	protocol := min(max(req.ClientProtocol, 0), newestProtocol)
	opened, err := s.open(ctx, req, protocol)
	if err != nil {
		return &hs2.TOpenSessionResp{Status: status(fmt.Errorf("Failed to open new session: %w", err)), ServerProtocolVersion: protocol}, nil
	}
	values := opened.Settings()
	return &hs2.TOpenSessionResp{
		Status: status(nil), ServerProtocolVersion: protocol,
		SessionHandle: &hs2.TSessionHandle{SessionId: identifierOf(opened.Handle)},
		Configuration: map[string]string{ // JDBC fails without these two.
			settings.DefaultFetchSize.Name: strconv.FormatInt(max(settings.DefaultFetchSize.Get(values), 1), 10),
			settings.NullsLast.Name:        strconv.FormatBool(settings.NullsLast.Get(values)),
		},
	}, nil
}

func (s *service) open(ctx context.Context, req *hs2.TOpenSessionReq, protocol hs2.TProtocolVersion) (*session.Session, error) {
	caller := auth.Caller(ctx)
	o := session.Options{User: cmp.Or(caller.User, req.GetUsername(), anonymous), Settings: map[string]string{}, Protocol: int(protocol)}
	for key, value := range req.Configuration {
		switch key = strings.TrimPrefix(key, "set:"); {
		case strings.HasPrefix(key, "use:"):
			o.Database = value
		case strings.TrimPrefix(key, "hiveconf:") != proxyUserKey:
			o.Settings[key] = value
		case value != "":
			if err := s.auth.CheckProxy(caller, value); err != nil {
				return nil, err
			}
			o.User = value
		}
	}
	return s.sessions.Open(ctx, o)
}

func (s *service) CloseSession(ctx context.Context, req *hs2.TCloseSessionReq) (*hs2.TCloseSessionResp, error) {
	found, err := s.session(ctx, req)
	if err == nil {
		found.Close()
	}
	return &hs2.TCloseSessionResp{Status: status(err)}, nil
}

// SetClientInfo names the application, which nothing here depends on.
func (s *service) SetClientInfo(ctx context.Context, req *hs2.TSetClientInfoReq) (*hs2.TSetClientInfoResp, error) {
	_, err := s.session(ctx, req)
	return &hs2.TSetClientInfoResp{Status: status(err)}, nil
}

// GetInfo answers as Hive does, since drivers choose their features by the name and version.
func (s *service) GetInfo(ctx context.Context, req *hs2.TGetInfoReq) (*hs2.TGetInfoResp, error) {
	_, err := s.session(ctx, req)
	value := &hs2.TGetInfoValue{StringValue: new("")}
	switch req.InfoType {
	case hs2.TGetInfoType_CLI_SERVER_NAME:
		*value.StringValue = "Hive"
	case hs2.TGetInfoType_CLI_DBMS_NAME:
		*value.StringValue = "Apache Hive"
	case hs2.TGetInfoType_CLI_DBMS_VER:
		*value.StringValue = HiveVersion
	case hs2.TGetInfoType_CLI_ODBC_KEYWORDS:
		*value.StringValue = strings.Join(syntax.ReservedWords(), ",")
	case hs2.TGetInfoType_CLI_MAX_COLUMN_NAME_LEN, hs2.TGetInfoType_CLI_MAX_SCHEMA_NAME_LEN, hs2.TGetInfoType_CLI_MAX_TABLE_NAME_LEN:
		value = &hs2.TGetInfoValue{LenValue: new(int64(maxNameLength))}
	default:
		err = errors.Join(err, fmt.Errorf("Unrecognized GetInfoType value: %d", req.InfoType))
	}
	return &hs2.TGetInfoResp{Status: status(err), InfoValue: value}, nil
}
