package auth

import (
	"errors"
	"fmt"
	"io"
)

// LogInPlain runs a client's side of SASL PLAIN.
func LogInPlain(conn io.ReadWriter, user, password string) error {
	if err := errors.Join(writeSASL(conn, SASLStart, []byte("PLAIN")), writeSASL(conn, saslComplete, []byte("\x00"+user+"\x00"+password))); err != nil {
		return err
	}
	status, reason, err := readSASL(conn)
	if err == nil && status != saslComplete {
		return fmt.Errorf("%s", reason)
	}
	return err
}
