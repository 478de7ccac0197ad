package listener

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"

	"github.com/apache/thrift/lib/go/thrift"
)

// call answers one request. An error means that the stream is no longer usable.
func (s *Server) call(ctx context.Context, t *transport, in, p thrift.TProtocol, refusal error) (err error) {
	t.budget = MaxMessageBytes
	name, kind, sequence, err := p.ReadMessageBegin(ctx)
	if err != nil {
		return err
	}
	raise := func(exception int32, message string) error {
		if kind == thrift.ONEWAY {
			return nil
		}
		t.discardReply()
		return errors.Join(
			p.WriteMessageBegin(ctx, name, thrift.EXCEPTION, sequence),
			thrift.NewTApplicationException(exception, message).Write(ctx, p),
			p.WriteMessageEnd(ctx),
			p.Flush(ctx))
	}
	if refusal != nil {
		return errors.Join(refusal, raise(thrift.PROTOCOL_ERROR, refusal.Error()))
	}
	function, known := s.Processor.ProcessorMap()[name]
	if !known {
		if err := errors.Join(p.Skip(ctx, thrift.STRUCT), p.ReadMessageEnd(ctx)); err != nil {
			return err
		}
		return raise(thrift.UNKNOWN_METHOD, fmt.Sprintf("Invalid method name: '%.200s'", name))
	}
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic in a call", "method", name, "panic", cause, "stack", string(debug.Stack()))
			err = errors.Join(fmt.Errorf("panic: %v", cause), raise(thrift.INTERNAL_ERROR, "Internal error processing "+name))
		}
	}()
	if usable, failure := function.Process(ctx, sequence, in, p); !usable {
		return failure
	}
	return nil
}
