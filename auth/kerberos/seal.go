package kerberos

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"errors"
	"hash"

	"github.com/jcmturner/gokrb5/v8/crypto/common"
	"github.com/jcmturner/gokrb5/v8/crypto/etype"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
)

// A sealer encrypts as RFC 3962 and RFC 8009 say. The library's own derives its keys for each message and copies
// it four times, which slows a large fetch.
type sealer struct {
	block    cipher.Block
	mac      hash.Hash
	macSize  int
	macPlain bool // RFC 3962 signs the plain text, and RFC 8009 the encrypted
}

func newSealer(kind etype.EType, key []byte, usage uint32) (*sealer, error) {
	cipherKey, cipherErr := kind.DeriveKey(key, common.GetUsageKe(usage))
	macKey, macErr := kind.DeriveKey(key, common.GetUsageKi(usage))
	block, err := aes.NewCipher(cipherKey)
	return &sealer{
		block: block, mac: hmac.New(kind.GetHashFunc(), macKey), macSize: kind.GetHMACBitLength() / 8,
		macPlain: kind.GetETypeID() <= etypeID.AES256_CTS_HMAC_SHA1_96,
	}, errors.Join(cipherErr, macErr, err)
}

// seal appends a message and its trailer, which is a block long, encrypted and signed.
func (s *sealer) seal(dst, message, trailer []byte) []byte {
	const size = aes.BlockSize
	var zeros, confounder [size]byte
	rand.Read(confounder[:])
	start, length := len(dst), size+len(message)+len(trailer)
	dst = append(append(append(append(dst, confounder[:]...), message...), trailer...), zeros[:-length&(size-1)]...)

	s.mac.Reset()
	if s.macPlain {
		s.mac.Write(dst[start : start+length])
	}
	cipher.NewCBCEncrypter(s.block, zeros[:]).CryptBlocks(dst[start:], dst[start:])
	// Ciphertext stealing: the last two blocks change places, and the padding's worth is cut off.
	before, last := (*[size]byte)(dst[len(dst)-2*size:]), (*[size]byte)(dst[len(dst)-size:])
	*before, *last = *last, *before
	if dst = dst[:start+length]; !s.macPlain {
		s.mac.Write(zeros[:])
		s.mac.Write(dst[start:])
	}
	return s.mac.Sum(dst)[:len(dst)+s.macSize]
}
