// Package auth establishes who is calling: by SASL on a socket, or by the headers of an HTTP request.
package auth

import "context"

// A Method is a way of proving an identity.
type Method string

// The methods. Unchecked is that of every caller of a server with no authentication.
const (
	Unchecked Method = ""
	Password  Method = "password"
	Kerberos  Method = "kerberos"
	Token     Method = "token"
	JWT       Method = "jwt"
)

// An Identity is a caller. User is empty when an unchecked caller gave no name.
type Identity struct {
	User   string
	Method Method
}

type identityKey struct{}

// WithIdentity returns a context that carries the caller.
func WithIdentity(ctx context.Context, id Identity) context.Context {
	return context.WithValue(ctx, identityKey{}, id)
}

// Caller returns the identity that ctx carries.
func Caller(ctx context.Context) Identity {
	id, _ := ctx.Value(identityKey{}).(Identity)
	return id
}
