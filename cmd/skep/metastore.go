package main

import (
	"context"
	"net"

	"github.com/skepdb/skep/service/hms"
)

var metastorePort = &sidePort{
	flag: "metastore-port", title: "metastore", number: 9083,
	scheme: func(*server) string { return "thrift" },
	serve: func(ctx context.Context, s *server, l net.Listener) {
		s.serveThrift(ctx, l, hms.NewProcessor(s.runtime.Catalog(), s.runtime.Settings(), s.auth))
	},
}

func init() { sidePorts = append(sidePorts, metastorePort) }
