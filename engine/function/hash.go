package function

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/bucket"
)

func init() {
	data, exactData := binaryParam.or(stringParam), binaryParam.or(textParam)
	values := takes(anyParam).optional(1).repeating()
	register(
		Func{Name: "hash", Bind: values.then(bindBucketHash(1)), Doc: "hash(a, ...) is the hash by which tables of bucketing version 1 place rows."},
		Func{Name: "murmur_hash", Bind: values.then(bindBucketHash(2)), Doc: "murmur_hash(a, ...) is the hash by which tables of bucketing version 2 place rows."},
		Func{
			Name: "crc32", Doc: "crc32(s) is the CRC-32 checksum of a string or binary.",
			Bind: matches(data).computed(types.BigInt, crcKernel),
		},
		Func{Name: "md5", Bind: matches(data).computed(types.String, digestKernel(md5.New)), Doc: "md5(s) is the MD5 digest of a string or binary, in hexadecimal."},
		Func{
			Name: "sha1", Aliases: []string{"sha"}, Bind: matches(data).computed(types.String, digestKernel(sha1.New)),
			Doc: "sha1(s) is the SHA-1 digest of a string or binary, in hexadecimal.",
		},
		Func{
			Name: "sha2", Bind: takes(exactData, intParam).then(bindSHA2),
			Doc: "sha2(s, bits) is the SHA-2 digest of 224, 256 (or 0), 384 or 512 bits, in hexadecimal. Other sizes give NULL.",
		},
		Func{
			Name: "aes_encrypt", Bind: takes(exactData, exactData).then(bindAES(appendEncrypted)),
			Doc: "aes_encrypt(s, key) encrypts with AES in ECB mode and PKCS #5 padding. It is NULL unless the key has 16, 24 or 32 bytes.",
		},
		Func{
			Name: "aes_decrypt", Bind: takes(binaryParam, exactData).then(bindAES(appendDecrypted)),
			Doc: "aes_decrypt(binary, key) undoes aes_encrypt. It is NULL if the key or the padding is wrong.",
		},
	)
}

func bindBucketHash(version int) func(*Call) (Binding, error) {
	return func(c *Call) (Binding, error) {
		if len(c.Args) == 0 {
			return Binding{Result: types.Int, DuckDB: "0"}, nil
		}
		return Binding{Result: types.Int, Kernel: func(args []*batch.Vector, out *batch.Vector) error {
			for row := range out.Ints {
				out.Ints[row] = int64(bucket.Hash(version, args, row))
			}
			return nil
		}}, nil
	}
}

func crcKernel(args []*batch.Vector, out *batch.Vector) error {
	propagateNulls(args, out)
	var data []byte
	for row, s := range args[0].Strings {
		data = append(data[:0], s...)
		out.Ints[row] = int64(crc32.ChecksumIEEE(data))
	}
	return nil
}

// digestKernel hashes the first argument.
func digestKernel(newHash func() hash.Hash) Kernel {
	return func(args []*batch.Vector, out *batch.Vector) error {
		h := newHash()
		var scratch []byte
		return buildingFrom(func(dst []byte, s string) []byte {
			scratch = append(scratch[:0], s...)
			h.Reset()
			h.Write(scratch)
			scratch = h.Sum(scratch[:0])
			return hex.AppendEncode(dst, scratch)
		})(args[:1], out)
	}
}

// nullOf binds a call that is NULL whatever its arguments.
func nullOf(result types.T) Binding { return Binding{Result: result, DuckDB: "NULL"} }

// sha2Sizes has 1 too, which Java takes as SHA-1.
var sha2Sizes = map[int64]func() hash.Hash{0: sha256.New, 1: sha1.New, 224: sha256.New224, 256: sha256.New, 384: sha512.New384, 512: sha512.New}

func bindSHA2(c *Call) (Binding, error) {
	if c.Const(1) == nil {
		return Binding{}, wrongType(1, "sha2 takes only a constant as argument 2")
	}
	if size, ok := c.literalInt(1); ok && sha2Sizes[size] != nil {
		return Binding{Result: types.String, Kernel: digestKernel(sha2Sizes[size])}, nil
	}
	return nullOf(types.String), nil
}

func bindAES(apply func(dst []byte, key cipher.Block, data string) ([]byte, error)) func(*Call) (Binding, error) {
	return func(c *Call) (Binding, error) {
		keys := prepareArg(c, 1, func(key string) (cipher.Block, error) {
			if block, err := aes.NewCipher([]byte(key)); err == nil {
				return block, nil
			}
			return nil, errNoValue
		})
		return Binding{Result: types.Binary, Kernel: keys.building(func(dst []byte, key cipher.Block, args []*batch.Vector, row int) ([]byte, error) {
			return apply(dst, key, args[0].Strings[row])
		})}, nil
	}
}

func aesPadding(n int) []byte { return bytes.Repeat([]byte{byte(n)}, n) }

func appendEncrypted(dst []byte, key cipher.Block, data string) ([]byte, error) {
	start := len(dst)
	dst = append(append(dst, data...), aesPadding(aes.BlockSize-len(data)%aes.BlockSize)...)
	for block := range slices.Chunk(dst[start:], aes.BlockSize) {
		key.Encrypt(block, block)
	}
	return dst, nil
}

func appendDecrypted(dst []byte, key cipher.Block, data string) ([]byte, error) {
	if data == "" {
		return dst, nil
	}
	if len(data)%aes.BlockSize != 0 {
		return nil, errNoValue
	}
	start := len(dst)
	dst = append(dst, data...)
	for block := range slices.Chunk(dst[start:], aes.BlockSize) {
		key.Decrypt(block, block)
	}
	if n := int(dst[len(dst)-1]); n >= 1 && n <= aes.BlockSize && bytes.HasSuffix(dst, aesPadding(n)) {
		return dst[:len(dst)-n], nil
	}
	return nil, errNoValue
}
