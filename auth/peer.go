package auth

import "context"

type peerKey struct{}

// WithPeerAddress returns a context that carries where the caller is.
func WithPeerAddress(ctx context.Context, address string) context.Context {
	return context.WithValue(ctx, peerKey{}, address)
}

// PeerAddress returns the address that ctx carries.
func PeerAddress(ctx context.Context) string {
	address, _ := ctx.Value(peerKey{}).(string)
	return address
}
