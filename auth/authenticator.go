package auth

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skepdb/skep/auth/kerberos"
)

// errRefused is all that a caller learns of a failed login. The cause goes to the log.
var errRefused = errors.New("Error validating the login")

// failureDelay is how long a caller waits to hear that its password is wrong.
const failureDelay = 500 * time.Millisecond

// A PasswordChecker verifies a user's password, and returns the name that the user goes by.
type PasswordChecker interface {
	CheckPassword(ctx context.Context, user, password string) (string, error)
}

// An Authenticator holds the methods that a server accepts. With none, it takes every caller at its word.
type Authenticator struct {
	Passwords []PasswordChecker // tried in order
	Kerberos  *kerberos.Acceptor
	QOP       QOP // the protections that a Kerberos client may choose from
	JWT       *JWTVerifier
	Tokens    *TokenStore // only beside another method

	// Proxies has the users that each user may act as. A * is anyone.
	Proxies map[string][]string
	// Exposed says that others may read the connection, so that cookies and the like must not travel on it.
	Exposed bool
	// AnyHost turns CheckHost off, for an open server that goes by names it does not know, as in a container.
	AnyHost bool

	cookies cookieJar
	turns   turns
}

// Required reports whether callers must prove who they are.
func (a *Authenticator) Required() bool {
	return len(a.Passwords) > 0 || a.Kerberos != nil || a.JWT != nil
}

// needsLayer reports whether the operator asks for a protection that only Kerberos over SASL gives.
func (a *Authenticator) needsLayer() bool { return a.Exposed && a.QOP&QOPAuth == 0 }

// CheckProxy refuses a caller that may not act as the user.
func (a *Authenticator) CheckProxy(caller Identity, user string) error {
	allowed := a.Proxies[caller.User]
	if !a.Required() || caller.User == user || caller.Method != Token && (slices.Contains(allowed, user) || slices.Contains(allowed, "*")) {
		return nil
	}
	return fmt.Errorf("Failed to validate proxy privilege of %s for %s", caller.User, user)
}

// checkPassword lets one host try one user's password once at a time, so that parallel guesses gain nothing.
func (a *Authenticator) checkPassword(ctx context.Context, peer, user, password string) (Identity, error) {
	if !a.Required() {
		return Identity{User: user}, nil
	}
	if user == "" || password == "" || len(a.Passwords) == 0 {
		return Identity{}, errors.New("the user name or the password is empty, or the server takes no passwords")
	}
	defer a.turns.take(hostOf(peer) + " " + foldName(user))()
	var causes []error
	for _, checker := range a.Passwords {
		name, err := checker.CheckPassword(ctx, user, password)
		if err == nil {
			return Identity{User: name, Method: Password}, nil
		}
		causes = append(causes, err)
	}
	select {
	case <-time.After(failureDelay):
	case <-ctx.Done():
	}
	return Identity{}, fmt.Errorf("user %.100q: %w", user, errors.Join(causes...))
}

var failures atomic.Int64

// FailedLogins returns how many logins the process has refused.
func FailedLogins() int64 { return failures.Load() }

func refuse(peer string, cause error) error {
	failures.Add(1)
	slog.Warn("login failed", "peer", hostOf(peer), "cause", cause)
	return errRefused
}

func hostOf(address string) string {
	host, _, _ := net.SplitHostPort(address)
	return host
}

// turns is a mutex for each key that is in use.
type turns struct {
	held sync.Map // of channels that close when the turn is over
}

func (t *turns) take(key string) (release func()) {
	mine := make(chan struct{})
	for {
		other, taken := t.held.LoadOrStore(key, mine)
		if !taken {
			return func() { t.held.Delete(key); close(mine) }
		}
		<-other.(chan struct{})
	}
}
