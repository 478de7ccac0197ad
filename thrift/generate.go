// Package thrift holds the interface definitions that gen-go is generated from, with the Thrift compiler 0.22.0.
package thrift

//go:generate thrift --gen go:skip_remote,package_prefix=github.com/skepdb/skep/gen-go/ -out ../gen-go hs2.thrift
//go:generate gofmt -w ../gen-go
