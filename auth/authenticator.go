package auth

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"time"
)

// errRefused is all that a caller learns of a failed login. The cause goes to the log.
var errRefused = errors.New("Error validating the login")

// failureDelay is how long a caller waits to hear that its login failed.
const failureDelay = 500 * time.Millisecond

// A PasswordChecker verifies a user's password, and returns the name that the user goes by.
type PasswordChecker interface {
	CheckPassword(ctx context.Context, user, password string) (string, error)
}

// An Authenticator holds the methods that a server accepts. With none, it takes every caller at its word.
type Authenticator struct {
	Passwords []PasswordChecker // tried in order
}

// Required reports whether callers must prove who they are.
func (a *Authenticator) Required() bool { return len(a.Passwords) > 0 }

func (a *Authenticator) checkPassword(ctx context.Context, user, password string) (Identity, error) {
	if !a.Required() {
		return Identity{User: user}, nil
	}
	if user == "" || password == "" {
		return Identity{}, errors.New("the user name or the password is empty")
	}
	failures := []error{}
	for _, checker := range a.Passwords {
		name, err := checker.CheckPassword(ctx, user, password)
		if err == nil {
			return Identity{User: name, Method: Password}, nil
		}
		failures = append(failures, err)
	}
	return Identity{}, errors.Join(failures...)
}

// refuse logs a failed login and slows the caller down.
func (a *Authenticator) refuse(ctx context.Context, peer string, cause error) error {
	host, _, _ := net.SplitHostPort(peer)
	slog.Warn("login failed", "peer", host, "cause", cause)
	select {
	case <-time.After(failureDelay):
	case <-ctx.Done():
	}
	return errRefused
}
