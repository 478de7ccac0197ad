package wire

import (
	"cmp"
	"context"
	"fmt"

	"github.com/apache/thrift/lib/go/thrift"
)

// A Client calls any metastore. One goroutine uses it at a time.
type Client struct{ Protocol thrift.TProtocol }

// An Exception is one that a call declares. Number is its place among them, from 1.
type Exception struct {
	Number  int16
	Message string
}

func (e *Exception) Error() string { return e.Message }

// Call makes a call, and stores its result, if there is one, where the pointer points. A nil argument is left out.
func (c Client) Call(ctx context.Context, name string, result any, arguments ...any) (failure error) {
	p := c.Protocol
	if err := Send(ctx, p, name, thrift.CALL, 0, append([]any{nil}, arguments...)); err != nil {
		return err
	}
	_, kind, _, err := p.ReadMessageBegin(ctx)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if kind == thrift.EXCEPTION {
		exception := thrift.NewTApplicationException(0, "")
		return cmp.Or(exception.Read(ctx, p), p.ReadMessageEnd(ctx), error(exception))
	}
	r := NewReader(ctx, p)
	r.Fields(func(id int16, kind thrift.TType) bool {
		if id == 0 {
			return result != nil && r.Value(kind, result)
		}
		var f Failure
		taken := r.Value(kind, &f)
		failure = &Exception{id, f.Message}
		return taken
	})
	return cmp.Or(r.Err, p.ReadMessageEnd(ctx), failure)
}
