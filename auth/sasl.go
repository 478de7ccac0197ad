package auth

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Thrift carries a SASL negotiation in messages of one status byte, a four-byte length and a payload.
const (
	SASLStart    = 1 // the first byte that a SASL client sends; the payload names the mechanism
	saslOK       = 2
	saslBad      = 3
	saslComplete = 5
)

// maxSASLMessage leaves room for a Kerberos ticket that lists a thousand groups.
const maxSASLMessage = 128 << 10

// A Login is the outcome of a SASL negotiation.
type Login struct {
	Identity
	Layer Layer // nil when messages travel as they are
}

// A Layer protects the frames that follow a negotiation. One goroutine uses it at a time.
type Layer interface {
	// Wrap appends the protected form of a frame to dst.
	Wrap(dst, frame []byte) ([]byte, error)
	// Unwrap checks a protected frame and returns its content, which may share its memory.
	Unwrap(frame []byte) ([]byte, error)
}

// A step answers one response of the client. It returns either the next step or the login.
type step func(response []byte) (challenge []byte, next step, login *Login, err error)

// Negotiate runs the server's side of SASL. If the login fails, the client has been told.
func (a *Authenticator) Negotiate(ctx context.Context, conn io.ReadWriter, peer string) (*Login, error) {
	fail := func(err error) (*Login, error) {
		return nil, errors.Join(err, writeSASL(conn, saslBad, []byte(err.Error())))
	}
	_, name, err := readSASL(conn)
	if err != nil {
		return fail(err)
	}
	current := a.mechanism(ctx, string(name), peer)
	if current == nil {
		return fail(fmt.Errorf("Unsupported mechanism type %.20s", name))
	}
	for {
		status, response, err := readSASL(conn)
		if err != nil {
			return fail(err)
		}
		if status != saslOK && status != saslComplete {
			return nil, fmt.Errorf("the client left the SASL negotiation with status %d", status)
		}
		challenge, next, login, err := current(response)
		if err != nil {
			return fail(refuse(peer, err))
		}
		if login != nil {
			return login, writeSASL(conn, saslComplete, challenge)
		}
		if err := writeSASL(conn, saslOK, challenge); err != nil {
			return nil, err
		}
		current = next
	}
}

// mechanism returns the first step of the named mechanism, or nil if the server does not offer it.
func (a *Authenticator) mechanism(ctx context.Context, name, peer string) step {
	switch {
	case name == "GSSAPI" && a.Kerberos != nil:
		return a.gssapi
	case name == "DIGEST-MD5" && a.Tokens != nil && !a.needsLayer():
		return a.digest
	case name == "PLAIN" && (len(a.Passwords) > 0 || !a.Required()):
		// RFC 4616. Clients put anything in the authorization identity, so it is not read.
		return func(response []byte) ([]byte, step, *Login, error) {
			parts := strings.Split(string(response), "\x00")
			if len(parts) != 3 {
				return nil, nil, nil, errors.New("malformed PLAIN response")
			}
			id, err := a.checkPassword(ctx, peer, parts[1], parts[2])
			return nil, nil, &Login{Identity: id}, err
		}
	}
	return nil
}

func readSASL(r io.Reader) (status byte, payload []byte, err error) {
	var header [5]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return 0, nil, err
	}
	size := binary.BigEndian.Uint32(header[1:])
	if size > maxSASLMessage {
		return 0, nil, fmt.Errorf("a SASL message of %d bytes is over the limit of %d", size, maxSASLMessage)
	}
	payload = make([]byte, size)
	_, err = io.ReadFull(r, payload)
	return header[0], payload, err
}

func writeSASL(w io.Writer, status byte, payload []byte) error {
	_, err := w.Write(append(binary.BigEndian.AppendUint32([]byte{status}, uint32(len(payload))), payload...))
	return err
}
