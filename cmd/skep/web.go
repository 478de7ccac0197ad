package main

import (
	"context"
	"net"

	"github.com/skepdb/skep/service/web"
)

func init() {
	sidePorts = append(sidePorts, &sidePort{
		flag: "web-port", title: "web page", number: 10002,
		scheme: func(s *server) string {
			if s.tls != nil {
				return "https"
			}
			return "http"
		},
		serve: func(ctx context.Context, s *server, l net.Listener) {
			site := web.Site{
				Runtime: s.runtime, Sessions: s.sessions, Auth: s.auth, TLS: s.tls,
				Version: version(), Operator: operatorName(), Ready: s.ready,
			}
			site.Serve(ctx, l)
		},
	})
}
