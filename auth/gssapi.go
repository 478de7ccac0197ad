package auth

import (
	"errors"
	"fmt"
	"math/bits"
	"strings"

	"github.com/skepdb/skep/auth/kerberos"
)

// A QOP is a set of SASL's qualities of protection, with RFC 4752's bits.
type QOP byte

// The qualities: nothing after the login, signed frames, and encrypted frames.
const (
	QOPAuth QOP = 1 << iota
	QOPIntegrity
	QOPPrivacy
)

// ParseQOP reads auth, auth-int and auth-conf, with commas between.
func ParseQOP(list string) (set QOP, err error) {
	for name := range strings.SplitSeq(list, ",") {
		quality := map[string]QOP{"auth": QOPAuth, "auth-int": QOPIntegrity, "auth-conf": QOPPrivacy}[name]
		if quality == 0 {
			return 0, fmt.Errorf("%q is not auth, auth-int or auth-conf", name)
		}
		set |= quality
	}
	return set, nil
}

// gssapi is RFC 4752: a Kerberos context, then the server's signed offer of protections, then the client's choice.
func (a *Authenticator) gssapi(token []byte) ([]byte, step, *Login, error) {
	accepted, err := a.Kerberos.Accept(token)
	if err != nil {
		return nil, nil, nil, err
	}
	offer := func([]byte) ([]byte, step, *Login, error) {
		challenge, err := accepted.Context.Wrap(nil, a.QOP.message())
		return challenge, func(choice []byte) ([]byte, step, *Login, error) {
			login, err := a.chooseLayer(accepted, choice)
			return nil, nil, login, err
		}, nil, err
	}
	if accepted.Reply == nil {
		return offer(nil)
	}
	return accepted.Reply, offer, nil, nil
}

// chooseLayer ignores the authorization identity after the choice: the ticket alone says who the caller is.
func (a *Authenticator) chooseLayer(accepted *kerberos.Login, token []byte) (*Login, error) {
	choice, err := accepted.Context.Unwrap(token)
	if err != nil {
		return nil, err
	}
	if len(choice) < 4 || bits.OnesCount8(choice[0]) != 1 || QOP(choice[0])&a.QOP == 0 {
		return nil, errors.New("the client chose a protection that was not offered")
	}
	return &Login{Identity: Identity{User: accepted.User, Method: Kerberos}, Layer: QOP(choice[0]).layer(accepted.Context)}, nil
}

// message offers or chooses the protections, with the largest frame that they may carry.
func (q QOP) message() []byte { return []byte{byte(q), 0xff, 0xff, 0xff} }

// layer turns a context into the one protection that was chosen.
func (q QOP) layer(context *kerberos.Context) Layer {
	if q == QOPAuth {
		return nil
	}
	context.Seal = q == QOPPrivacy
	return context
}
