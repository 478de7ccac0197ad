package auth

import (
	"encoding/base64"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"strings"
)

// Clients keep tokens in Hadoop's credential files, so they have the layout of its Token and
// AbstractDelegationTokenIdentifier classes.

func (t token) newIdentifier() []byte {
	const version, masterKey = 0, 0
	id := appendFields([]byte{version}, t.Owner, t.Renewer, t.Issuer)
	for _, n := range []int64{t.Issued.UnixMilli(), t.Issued.Add(tokenLifetime).UnixMilli(), int64(rand.Int32()), masterKey} {
		id = appendVInt(id, uint64(n))
	}
	return id
}

func (t token) encode() string {
	data := appendFields(nil, string(t.Identifier), string(t.Password), "HIVE_DELEGATION_TOKEN", "hiveserver2ClientToken")
	return base64.RawURLEncoding.EncodeToString(data)
}

// decodeToken returns nils for what is not a token.
func decodeToken(text string) (identifier, password []byte) {
	data, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(text, "="))
	if err != nil {
		return nil, nil
	}
	identifier, data = cutField(data)
	password, _ = cutField(data)
	return identifier, password
}

// A number over 127 is a byte that counts down from longMark by its length, and then its bytes.
const longMark = 0x90

func appendVInt(dst []byte, n uint64) []byte {
	if n < 0x80 {
		return append(dst, byte(n))
	}
	size := (bits.Len64(n) + 7) / 8
	return append(append(dst, byte(longMark-size)), binary.BigEndian.AppendUint64(nil, n)[8-size:]...)
}

func appendFields(dst []byte, fields ...string) []byte {
	for _, field := range fields {
		dst = append(appendVInt(dst, uint64(len(field))), field...)
	}
	return dst
}

// cutField reads a field of less than 64 KiB.
func cutField(data []byte) (field, rest []byte) {
	var size int
	switch {
	case len(data) > 0 && data[0] < 0x80:
		size, data = int(data[0]), data[1:]
	case len(data) > 1 && data[0] == longMark-1:
		size, data = int(data[1]), data[2:]
	case len(data) > 2 && data[0] == longMark-2:
		size, data = int(binary.BigEndian.Uint16(data[1:])), data[3:]
	}
	if size > len(data) {
		return nil, nil
	}
	return data[:size], data[size:]
}
