package auth

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/google/renameio/v2"
)

// A token lasts a day from its last renewal, and a week in all, as Hive's do.
const (
	tokenRenewal      = 24 * time.Hour
	tokenLifetime     = 7 * 24 * time.Hour
	maxTokensPerOwner = 1000
	maxTokenNames     = 1024
)

var errUnknownToken = errors.New("the delegation token is unknown, expired or canceled")

type token struct {
	Identifier, Password   []byte
	Owner, Renewer, Issuer string
	Issued, Renewed        time.Time
}

func (t token) expired() bool {
	return time.Since(t.Renewed) > tokenRenewal || time.Since(t.Issued) > tokenLifetime
}

// A TokenStore issues delegation tokens, with which a job logs in for a user, and keeps them in a file.
type TokenStore struct {
	path string

	mu     sync.Mutex
	tokens []token
}

// OpenTokenStore reads the tokens in a file, which need not exist.
func OpenTokenStore(path string) (*TokenStore, error) {
	s := &TokenStore{path: path}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &s.tokens); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return s, nil
}

// change stores what edit makes of the tokens that are still alive.
func (s *TokenStore) change(edit func([]token) ([]token, error)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	tokens, err := edit(slices.DeleteFunc(slices.Clone(s.tokens), token.expired))
	if err != nil {
		return err
	}
	data, err := json.Marshal(tokens)
	if err == nil {
		err = renameio.WriteFile(s.path, data, 0o600)
	}
	if err == nil {
		s.tokens = tokens
	}
	return err
}

func (s *TokenStore) find(identifier []byte) (token, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := indexOf(s.tokens, identifier)
	if i < 0 || s.tokens[i].expired() {
		return token{}, errUnknownToken
	}
	return s.tokens[i], nil
}

func indexOf(tokens []token, identifier []byte) int {
	return slices.IndexFunc(tokens, func(t token) bool { return bytes.Equal(t.Identifier, identifier) })
}

// verify returns the token that a client holds as text.
func (s *TokenStore) verify(text string) (token, error) {
	identifier, password := decodeToken(text)
	t, err := s.find(identifier)
	if err != nil || subtle.ConstantTimeCompare(t.Password, password) != 1 {
		return token{}, errUnknownToken
	}
	return t, nil
}

// checkTokenCall keeps a token from begetting or prolonging tokens.
func (a *Authenticator) checkTokenCall(caller Identity) error {
	if a.Tokens == nil || caller.Method == Token {
		return errors.New("Delegation tokens are only for callers that logged in by Kerberos, password or JWT")
	}
	return nil
}

// IssueToken returns a token that logs in as the owner, whom the caller must be allowed to act as.
func (a *Authenticator) IssueToken(caller Identity, owner, renewer string) (string, error) {
	if err := cmp.Or(a.checkTokenCall(caller), a.CheckProxy(caller, owner)); err != nil {
		return "", err
	}
	if len(owner)+len(renewer) > maxTokenNames {
		return "", fmt.Errorf("the names of a token's owner and renewer are over %d bytes", maxTokenNames)
	}
	now := time.Now()
	t := token{Password: []byte(rand.Text()), Owner: owner, Renewer: renewer, Issuer: caller.User, Issued: now, Renewed: now}
	t.Identifier = t.newIdentifier()
	return t.encode(), a.Tokens.change(func(tokens []token) ([]token, error) {
		others := slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return t.Owner == owner })
		if len(tokens)-len(others) >= maxTokensPerOwner {
			return nil, fmt.Errorf("%s has %d delegation tokens, which is the limit", owner, maxTokensPerOwner)
		}
		return append(tokens, t), nil
	})
}

// RenewToken gives a token another day.
func (a *Authenticator) RenewToken(caller Identity, text string) error {
	return a.changeToken(caller, text, func(tokens []token, i int) []token {
		tokens[i].Renewed = time.Now()
		return tokens
	})
}

// CancelToken ends a token's life.
func (a *Authenticator) CancelToken(caller Identity, text string) error {
	return a.changeToken(caller, text, func(tokens []token, i int) []token { return slices.Delete(tokens, i, i+1) })
}

func (a *Authenticator) changeToken(caller Identity, text string, edit func([]token, int) []token) error {
	if err := a.checkTokenCall(caller); err != nil {
		return err
	}
	t, err := a.Tokens.verify(text)
	if err != nil {
		return err
	}
	if !slices.Contains([]string{t.Owner, t.Renewer, t.Issuer}, caller.User) {
		return fmt.Errorf("%s is not the token's owner or renewer", caller.User)
	}
	return a.Tokens.change(func(tokens []token) ([]token, error) {
		if i := indexOf(tokens, t.Identifier); i >= 0 {
			return edit(tokens, i), nil
		}
		return nil, errUnknownToken
	})
}
