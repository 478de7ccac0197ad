package kerberos

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/crypto/etype"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/types"
)

// A wrap token starts with: 05 04, flags, FF, a count of extra bytes, a count of rotated bytes, a sequence number.
const (
	headerSize       = 16
	flagFromAcceptor = 1
	flagSealed       = 2
	flagAcceptorKey  = 4
)

var (
	order       = binary.BigEndian
	errTampered = errors.New("a protected frame was changed, repeated or out of order")
)

// A Context protects the messages of one login. One goroutine uses it at a time.
type Context struct {
	Seal bool // encrypt messages as well as sign them, and expect the same

	cipher       etype.EType
	key          []byte
	sealer       *sealer
	ours, theirs side
}

// A side is what marks one party's tokens.
type side struct {
	flags    byte
	usage    uint32
	sequence uint64 // of its next token
}

func cipherOf(id int32) (etype.EType, error) {
	if id < etypeID.AES128_CTS_HMAC_SHA1_96 || id > etypeID.AES256_CTS_HMAC_SHA384_192 {
		return nil, fmt.Errorf("encryption type %d is not AES", id)
	}
	return crypto.GetEtype(id)
}

func newContext(key types.EncryptionKey, ours, theirs side) (*Context, error) {
	cipher, err := cipherOf(key.KeyType)
	if err != nil {
		return nil, err
	}
	sealer, err := newSealer(cipher, key.KeyValue, ours.usage)
	return &Context{cipher: cipher, key: key.KeyValue, sealer: sealer, ours: ours, theirs: theirs}, err
}

// acceptedContext starts both sides at the client's sequence number.
func acceptedContext(key types.EncryptionKey, sequence uint32) (*Context, error) {
	return newContext(key, side{flagFromAcceptor, keyusage.GSSAPI_ACCEPTOR_SEAL, uint64(sequence)}, side{0, keyusage.GSSAPI_INITIATOR_SEAL, uint64(sequence)})
}

func (c *Context) header(from side, extra int) []byte {
	if c.Seal {
		from.flags |= flagSealed
	}
	return order.AppendUint64([]byte{5, 4, from.flags, 0xff, byte(extra >> 8), byte(extra), 0, 0}, from.sequence)
}

func (c *Context) checksumSize() int { return c.cipher.GetHMACBitLength() / 8 }

// Wrap appends a token that holds the message to dst.
func (c *Context) Wrap(dst, message []byte) ([]byte, error) {
	header := c.header(c.ours, 0)
	c.ours.sequence++
	if c.Seal {
		return c.sealer.seal(append(dst, header...), message, header), nil
	}
	token := append(append(append(dst, header...), message...), header...)
	checksum, err := c.cipher.GetChecksumHash(c.key, token[len(dst)+headerSize:], c.ours.usage)
	order.PutUint16(token[len(dst)+4:], uint16(len(checksum)))
	return append(token[:len(token)-headerSize], checksum...), err
}

// Unwrap returns the message in the other side's next token.
func (c *Context) Unwrap(token []byte) (_ []byte, err error) {
	defer refuseMalformed(&err)
	if len(token) < headerSize+c.checksumSize() {
		return nil, errTampered
	}
	extra, body := int(order.Uint16(token[4:])), token[headerSize:]
	header := c.header(c.theirs, extra)
	if !bytes.Equal(token[:6], header[:6]) || !bytes.Equal(token[8:headerSize], header[8:]) {
		return nil, errTampered
	}
	c.theirs.sequence++
	rotation := int(order.Uint16(token[6:])) % len(body)
	body = slices.Concat(body[rotation:], body[:rotation])
	if c.Seal {
		plain, err := c.cipher.DecryptMessage(c.key, body, c.theirs.usage)
		if err != nil || len(plain) < extra+headerSize || !bytes.HasSuffix(plain, header) {
			return nil, errTampered
		}
		return plain[:len(plain)-extra-headerSize], nil
	}
	message, checksum := body[:len(body)-c.checksumSize()], body[len(body)-c.checksumSize():]
	order.PutUint16(header[4:], 0)
	if extra != len(checksum) || !c.cipher.VerifyChecksum(c.key, slices.Concat(message, header), checksum, c.theirs.usage) {
		return nil, errTampered
	}
	return message, nil
}
