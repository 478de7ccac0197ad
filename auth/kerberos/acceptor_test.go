package kerberos

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jcmturner/gofork/encoding/asn1"
	"github.com/jcmturner/gokrb5/v8/asn1tools"
	"github.com/jcmturner/gokrb5/v8/gssapi"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

const (
	realm  = "EXAMPLE.COM"
	aes256 = etypeID.AES256_CTS_HMAC_SHA1_96
)

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

func keysFor(secret string) *keytab.Keytab {
	keys := keytab.New()
	for _, service := range []string{"hive/host", "other/host"} {
		for _, cipher := range []int32{aes256, etypeID.RC4_HMAC} {
			must(0, keys.AddEntry(service, realm, secret, time.Now(), 1, cipher))
		}
	}
	return keys
}

var serverKeys, otherKeys = keysFor("secret"), keysFor("another")

func newTestAcceptor(t testing.TB) *Acceptor {
	path := filepath.Join(t.TempDir(), "keytab")
	must(0, os.WriteFile(path, must(serverKeys.Marshal()), 0o600))
	return must(NewAcceptor(path, []string{"hive/host@" + realm}, nil))
}

// A request is what a KDC and a client put into a first token.
type request struct {
	keys                         *keytab.Keytab
	service, realm, claimedRealm string
	cipher                       int32
	expires, sent                time.Time
}

func goodRequest() request {
	return request{serverKeys, "hive/host", realm, realm, aes256, time.Now().Add(time.Hour), time.Now()}
}

func (r request) token() []byte {
	user, issued := types.NewPrincipalName(nametype.KRB_NT_PRINCIPAL, "ann"), r.expires.Add(-2*time.Hour).UTC()
	ticket, key, err := messages.NewTicket(user, r.realm, types.NewPrincipalName(nametype.KRB_NT_PRINCIPAL, r.service), realm,
		types.NewKrbFlags(), r.keys, r.cipher, 1, issued, issued, r.expires.UTC(), r.expires.UTC())
	authenticator := must(types.NewAuthenticator(r.claimedRealm, must(user, err)))
	authenticator.CTime = r.sent.UTC()
	message := must(messages.NewAPReq(ticket, key, authenticator))
	return asn1tools.AddASNAppTag(slices.Concat(must(asn1.Marshal(gssapi.OIDKRB5.OID())), []byte{1, 0}, must(message.Marshal())), 0)
}

func TestRefusals(t *testing.T) {
	a := newTestAcceptor(t)
	for want, change := range map[string]func(*request){
		"KRB_AP_ERR_TKT_EXPIRED": func(r *request) { r.expires = time.Now().Add(-time.Hour) },
		"KRB_AP_ERR_SKEW":        func(r *request) { r.sent = time.Now().Add(-time.Hour) },
		"another service":        func(r *request) { r.service = "other/host" },
		"no auth_to_local rule":  func(r *request) { r.realm, r.claimedRealm = "ELSEWHERE", "ELSEWHERE" },
		"claims the realm":       func(r *request) { r.realm = "ELSEWHERE" },
		"decrypting":             func(r *request) { r.keys = otherKeys },
		"is not AES":             func(r *request) { r.cipher = etypeID.RC4_HMAC },
	} {
		r := goodRequest()
		change(&r)
		if _, err := a.Accept(r.token()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestATokenWorksOnce(t *testing.T) {
	a, token := newTestAcceptor(t), goodRequest().token()
	if login, err := a.Accept(token); err != nil || login.User != "ann" {
		t.Fatalf("got %v, %v", login, err)
	}
	if _, err := a.AcceptNegotiated(token); err == nil || !strings.Contains(err.Error(), "replay") {
		t.Errorf("got %v", err)
	}
}

func TestANewKeytabWorksAtOnce(t *testing.T) {
	a, r := newTestAcceptor(t), goodRequest()
	must(0, os.WriteFile(a.keytab, must(otherKeys.Marshal()), 0o600))
	if _, err := a.Accept(r.token()); err == nil {
		t.Error("the old key still works")
	}
	r.keys = otherKeys
	must(a.Accept(r.token()))
}

func TestHostStandsForThisMachine(t *testing.T) {
	want, keys := "hive/"+strings.ToLower(must(os.Hostname())), keytab.New()
	must(0, keys.AddEntry(want, realm, "secret", time.Now(), 1, aes256))
	path := filepath.Join(t.TempDir(), "keytab")
	must(0, os.WriteFile(path, must(keys.Marshal()), 0o600))
	if got := must(NewAcceptor(path, []string{"hive/_HOST@" + realm}, nil)).Principal(); got != want+"@"+realm {
		t.Errorf("got %s", got)
	}
}

func newTestContext(seal bool) *Context {
	c := must(acceptedContext(types.EncryptionKey{KeyType: aes256, KeyValue: bytes.Repeat([]byte{7}, 32)}, 0))
	c.Seal = seal
	return c
}

// clientFrame is a client's first wrap token, laid out by RFC 4121.
func clientFrame(c *Context, message []byte) []byte {
	if !c.Seal {
		return must(must(gssapi.NewInitiatorWrapToken(message, types.EncryptionKey{KeyType: aes256, KeyValue: c.key})).Marshal())
	}
	header := append([]byte{5, 4, 2, 0xff}, make([]byte, 12)...)
	_, sealed, err := c.cipher.EncryptMessage(c.key, slices.Concat(message, header), keyusage.GSSAPI_INITIATOR_SEAL)
	return append(header, must(sealed, err)...)
}

func TestAChangedOrRepeatedFrameIsRefused(t *testing.T) {
	message := []byte("select * from salaries")
	for _, seal := range []bool{false, true} {
		c := newTestContext(seal)
		frame := clientFrame(c, message)
		if got := must(c.Unwrap(frame)); !bytes.Equal(got, message) {
			t.Errorf("got %q", got)
		}
		if _, err := c.Unwrap(frame); err == nil {
			t.Error("a frame worked twice")
		}
		if _, err := newTestContext(!seal).Unwrap(frame); err == nil {
			t.Error("a frame of another protection worked")
		}
		if _, err := newTestContext(seal).Unwrap(must(newTestContext(seal).Wrap(nil, message))); err == nil {
			t.Error("the server took its own frame")
		}
		for i := range frame {
			changed := slices.Clone(frame)
			changed[i] ^= 1
			if _, err := newTestContext(seal).Unwrap(changed); err == nil {
				t.Errorf("sealed %v: a change of byte %d went unnoticed", seal, i)
			}
			if _, err := newTestContext(seal).Unwrap(frame[:i]); err == nil {
				t.Errorf("sealed %v: a cut at byte %d went unnoticed", seal, i)
			}
		}
	}
}

func TestRules(t *testing.T) {
	rules := must(parseRules([]string{
		`RULE:[2:$1@$0](etl@.*\.COM)s/.*/batch/`, `RULE:[1:$1@$0](.*@PARTNER\.COM)s/(.*)@.*/p_$1/L`, `RULE:[1:$1@$0](.*@RAW)`, "DEFAULT",
	}, realm))
	for principal, want := range map[string]string{
		"ann@EXAMPLE.COM": "ann", "ann/admin@EXAMPLE.COM": "ann", "etl/host@PARTNER.COM": "batch", "Bob@PARTNER.COM": "p_bob",
		"ann@ELSEWHERE": "", "ann@RAW": "", "ann@PARTNER.COM@ELSEWHERE": "",
	} {
		at := strings.LastIndex(principal, "@")
		if got, err := localName(rules, strings.Split(principal[:at], "/"), principal[at+1:]); got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q, %v", principal, got, err)
		}
	}
}

func FuzzAccept(f *testing.F) {
	forged := goodRequest()
	forged.keys = otherKeys
	f.Add(forged.token())
	a := newTestAcceptor(f)
	f.Fuzz(func(t *testing.T, token []byte) {
		if _, err := a.AcceptNegotiated(token); err == nil {
			t.Error("a token was accepted without the key")
		}
	})
}

func FuzzUnwrap(f *testing.F) {
	message := []byte("the only message")
	f.Add(clientFrame(newTestContext(false), message), false)
	f.Add(clientFrame(newTestContext(true), message), true)
	f.Fuzz(func(t *testing.T, frame []byte, seal bool) {
		if got, err := newTestContext(seal).Unwrap(frame); err == nil && !bytes.Equal(got, message) {
			t.Errorf("forged %q", got)
		}
	})
}

func FuzzRule(f *testing.F) {
	f.Add(`RULE:[2:$1@$0](etl@.*)s/(.*)@.*/$1/gL`, "etl/host")
	f.Fuzz(func(t *testing.T, text, name string) {
		if rules, err := parseRules([]string{text}, realm); err == nil {
			if user, _ := localName(rules, strings.Split(name, "/"), realm); strings.ContainsAny(user, "/@") {
				t.Errorf("the user name is %q", user)
			}
		}
	})
}
