package auth

import (
	"errors"
	"io"
	"math/bits"

	"github.com/skepdb/skep/auth/kerberos"
)

// LogInKerberos runs a client's side of SASL GSSAPI, and takes the strongest of the protections that both sides allow.
// The layer is nil if that is none.
func LogInKerberos(conn io.ReadWriter, initiator *kerberos.Initiator, allowed QOP) (Layer, error) {
	exchange := func(status byte, response []byte) ([]byte, error) {
		if err := writeSASL(conn, status, response); err != nil {
			return nil, err
		}
		status, challenge, err := readSASL(conn)
		if err == nil && status != saslOK && status != saslComplete {
			return nil, errors.New(string(challenge))
		}
		return challenge, err
	}
	token, finish, err := initiator.Start()
	if err != nil {
		return nil, err
	}
	if err := writeSASL(conn, SASLStart, []byte("GSSAPI")); err != nil {
		return nil, err
	}
	proof, err := exchange(saslOK, token)
	if err != nil {
		return nil, err
	}
	context, err := finish(proof)
	if err != nil {
		return nil, err
	}
	offer, err := exchange(saslOK, nil)
	if err == nil {
		offer, err = context.Unwrap(offer)
	}
	if err != nil {
		return nil, err
	} else if len(offer) == 0 || QOP(offer[0])&allowed == 0 {
		return nil, errors.New("the server offers none of the protections that saslQop allows")
	}
	chosen := QOP(1) << (bits.Len8(offer[0]&byte(allowed)) - 1)
	choice, err := context.Wrap(nil, chosen.message())
	if err == nil {
		_, err = exchange(saslComplete, choice)
	}
	return chosen.layer(context), err
}
