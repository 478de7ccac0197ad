package client

import (
	"context"

	"github.com/apache/thrift/lib/go/thrift"
)

// Dial connects and logs in, for the calls of another API than HiveServer2's.
func (c Config) Dial(ctx context.Context) (_ thrift.TProtocol, hangUp func(), _ error) {
	transport, hangUp, err := c.connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	return thrift.NewTBinaryProtocolConf(transport, limits), hangUp, nil
}
