// Package integration tests the built binary against real clients and servers:
//
//	go test -tags integration ./integration
//
// The tests install their clients through ./install. The Debian packages in needs/*.apt must be there already.
package integration
