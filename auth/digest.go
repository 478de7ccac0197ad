package auth

import (
	"cmp"
	"crypto/md5"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

const digestRealm = "default" // Hadoop's

var directive = regexp.MustCompile(`([\w-]+)=(?:"([^"]*)"|([^,]*))`)

// digest is RFC 2831 as Hadoop uses it: the name and password are those of a delegation token, in base64.
// Its own protections rest on RC4 and DES, and are not offered.
func (a *Authenticator) digest([]byte) ([]byte, step, *Login, error) {
	nonce := rand.Text()
	challenge := fmt.Appendf(nil, `realm="%s",nonce="%s",qop="auth",charset=utf-8,algorithm=md5-sess`, digestRealm, nonce)
	return challenge, func(response []byte) ([]byte, step, *Login, error) {
		sent := map[string]string{}
		for _, m := range directive.FindAllStringSubmatch(string(response), -1) {
			sent[m[1]] = m[2] + m[3]
		}
		identifier, err := base64.StdEncoding.DecodeString(sent["username"])
		if err != nil || cmp.Or(sent["qop"], "auth") != "auth" {
			return nil, nil, nil, errors.New("malformed DIGEST-MD5 response")
		}
		token, err := a.Tokens.find(identifier)
		if err != nil {
			return nil, nil, nil, err
		}
		password := base64.StdEncoding.EncodeToString(token.Password)
		if subtle.ConstantTimeCompare([]byte(sent["response"]), digestOf(sent, password, nonce, "AUTHENTICATE")) != 1 {
			return nil, nil, nil, errUnknownToken
		}
		proof := append([]byte("rspauth="), digestOf(sent, password, nonce, "")...)
		return proof, nil, &Login{Identity: Identity{User: token.Owner, Method: Token}}, nil
	}, nil, nil
}

func digestOf(sent map[string]string, password, nonce, method string) []byte {
	hash := func(parts ...string) [md5.Size]byte { return md5.Sum([]byte(strings.Join(parts, ":"))) }
	hex := func(parts ...string) string { return fmt.Sprintf("%x", hash(parts...)) }
	secret := hash(sent["username"], sent["realm"], password)
	first := []string{string(secret[:]), nonce, sent["cnonce"]}
	if authorize, ok := sent["authzid"]; ok {
		first = append(first, authorize)
	}
	return []byte(hex(hex(first...), nonce, sent["nc"], sent["cnonce"], "auth", hex(method, sent["digest-uri"])))
}
