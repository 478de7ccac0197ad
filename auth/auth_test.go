package auth

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/crypto/bcrypt"
)

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

var ann = Identity{User: "ann", Method: Password}

// newAuthenticator knows ann, whose password is sesame.
func newAuthenticator(t testing.TB) *Authenticator {
	dir := t.TempDir()
	file := filepath.Join(dir, "passwords")
	must(0, os.WriteFile(file, fmt.Appendf(nil, "ann:%s\r\n", must(bcrypt.GenerateFromPassword([]byte("sesame"), bcrypt.MinCost))), 0o600))
	return &Authenticator{Passwords: []PasswordChecker{PasswordFile(file)}, Tokens: must(OpenTokenStore(filepath.Join(dir, "tokens"))), QOP: QOPAuth}
}

func saslRequest(mechanism string, responses ...string) []byte {
	var sent bytes.Buffer
	_ = writeSASL(&sent, SASLStart, []byte(mechanism))
	for _, response := range responses {
		_ = writeSASL(&sent, saslOK, []byte(response))
	}
	return sent.Bytes()
}

func negotiate(t *testing.T, a *Authenticator, sent []byte) (*Login, error) {
	return a.Negotiate(t.Context(), struct {
		io.Reader
		io.Writer
	}{bytes.NewReader(sent), io.Discard}, "192.0.2.1:1234")
}

func TestPasswords(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	synctest.Test(t, func(t *testing.T) {
		a := newAuthenticator(t)
		if login, err := negotiate(t, a, saslRequest("PLAIN", "admin\x00ann\x00sesame")); err != nil || login.Identity != ann {
			t.Errorf("got %v, %v", login, err)
		}
		for _, response := range []string{"\x00ann\x00sesame2", "\x00bob\x00sesame", "\x00ann\x00", "\x00\x00sesame", "ann sesame"} {
			if _, err := negotiate(t, a, saslRequest("PLAIN", response)); err == nil || err.Error() != errRefused.Error() {
				t.Errorf("%q: got %v", response, err)
			}
		}
	})
	if got := log.String(); strings.Count(got, "login failed") != 5 || !strings.Contains(got, "192.0.2.1") || strings.Contains(got, "sesame") {
		t.Errorf("the log has:\n%s", got)
	}
}

func TestGuessesInParallelAreNoFaster(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, start := newAuthenticator(t), time.Now()
		var guesses sync.WaitGroup
		for range 10 {
			guesses.Go(func() { _, _ = negotiate(t, a, saslRequest("PLAIN", "\x00ann\x00guess")) })
		}
		if guesses.Wait(); time.Since(start) != 10*failureDelay {
			t.Errorf("they took %v", time.Since(start))
		}
	})
}

func TestSetPassword(t *testing.T) {
	file := newAuthenticator(t).Passwords[0].(PasswordFile)
	must(0, file.SetPassword("bob", "pass:wörd"))
	must(file.CheckPassword(t.Context(), "bob", "pass:wörd"))
	must(file.CheckPassword(t.Context(), "ann", "sesame"))
	if mode := must(os.Stat(string(file))).Mode(); mode != 0o600 {
		t.Errorf("the mode is %v", mode)
	}
	for user, password := range map[string]string{"a:b": "x", "a\nb": "x", "": "x", "eve": ""} {
		if file.SetPassword(user, password) == nil {
			t.Errorf("%q with %q was taken", user, password)
		}
	}
}

// overHTTP returns the user that the headers, given as names and values, prove.
func overHTTP(a *Authenticator, headers ...string) (user string, reply http.Header) {
	r, w := httptest.NewRequest(http.MethodPost, "/", nil), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	id, _ := a.AuthenticateHTTP(w, r)
	return id.User, w.Header()
}

func TestCookies(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAuthenticator(t)
		_, reply := overHTTP(a, "Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("ann:sesame")))
		cookie, _, _ := strings.Cut(reply.Get("Set-Cookie"), ";")
		if user, _ := overHTTP(a, "Cookie", cookie); user != "ann" {
			t.Fatalf("the cookie %q proves %q", cookie, user)
		}
		claims := jwt.MapClaims{"sub": "admin", "method": Password, "exp": time.Now().Add(time.Hour).Unix()}
		signed := must(jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte("guess")))
		unsigned := must(jwt.NewWithClaims(jwt.SigningMethodNone, claims).SignedString(jwt.UnsafeAllowNoneSignatureType))
		for _, forged := range []string{signed, unsigned, signed[:strings.LastIndex(signed, ".")] + cookie[strings.LastIndex(cookie, "."):]} {
			if user, _ := overHTTP(a, "Cookie", cookieName+"="+forged); user != "" {
				t.Errorf("%s proves %s", forged, user)
			}
		}
		time.Sleep(cookieLifetime + time.Second)
		if user, reply := overHTTP(a, "Cookie", cookie); user != "" || !strings.HasPrefix(reply.Get("WWW-Authenticate"), "Basic") {
			t.Errorf("an old cookie gives %q, %v", user, reply)
		}
	})
}

func TestBearerTokens(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	_, other, _ := ed25519.GenerateKey(nil)
	jwks := filepath.Join(t.TempDir(), "jwks")
	keys := `{"keys":[{"kty":"OKP","crv":"Ed25519","kid":"1","x":"` + base64.RawURLEncoding.EncodeToString(public) + `"}]}`
	must(0, os.WriteFile(jwks, []byte(keys), 0o600))
	a := &Authenticator{JWT: must(NewJWTVerifier(t.Context(), jwks, "issuer", "skep"))}
	prove := func(method jwt.SigningMethod, key any, name string, value any) string {
		claims := jwt.MapClaims{"sub": "ann", "iss": "issuer", "aud": "skep", "exp": time.Now().Add(time.Hour).Unix()}
		if claims[name] = value; value == nil {
			delete(claims, name)
		}
		token := jwt.NewWithClaims(method, claims)
		token.Header["kid"] = "1"
		user, _ := overHTTP(a, "Authorization", "Bearer "+must(token.SignedString(key)))
		return user
	}
	if user := prove(jwt.SigningMethodEdDSA, private, "", nil); user != "ann" {
		t.Errorf("a good token proves %q", user)
	}
	for fault, user := range map[string]string{
		"another key":      prove(jwt.SigningMethodEdDSA, other, "", nil),
		"the public key":   prove(jwt.SigningMethodHS256, []byte(public), "", nil),
		"another issuer":   prove(jwt.SigningMethodEdDSA, private, "iss", "other"),
		"another audience": prove(jwt.SigningMethodEdDSA, private, "aud", "other"),
		"expired":          prove(jwt.SigningMethodEdDSA, private, "exp", time.Now().Add(-time.Hour).Unix()),
		"no end":           prove(jwt.SigningMethodEdDSA, private, "exp", nil),
	} {
		if user != "" {
			t.Errorf("%s: proves %s", fault, user)
		}
	}
}

func TestDelegationTokens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAuthenticator(t)
		expect := func(when, text, want string) {
			t.Helper()
			if user, _ := overHTTP(a, tokenHeader, text); user != want {
				t.Errorf("%s, the token proves %q", when, user)
			}
		}
		issue := func() string { return must(a.IssueToken(ann, "ann", "yarn")) }
		renewed, neglected, canceled := issue(), issue(), issue()
		identifier, _ := decodeToken(renewed)
		expect("with a guessed password", token{Identifier: identifier, Password: []byte("guess")}.encode(), "")

		must(0, a.CancelToken(ann, canceled))
		a.Tokens = must(OpenTokenStore(a.Tokens.path))
		expect("after a restart", neglected, "ann")
		expect("once canceled", canceled, "")
		for _, caller := range []Identity{{"bob", Password}, {"ann", Token}} {
			if _, err := a.IssueToken(caller, "ann", ""); err == nil || a.RenewToken(caller, renewed) == nil || a.CancelToken(caller, renewed) == nil {
				t.Errorf("%v has power over ann's tokens", caller)
			}
		}
		for range 7 {
			time.Sleep(23 * time.Hour)
			must(0, a.RenewToken(Identity{"yarn", Kerberos}, renewed))
		}
		expect("when renewed daily", renewed, "ann")
		expect("when not renewed", neglected, "")
		time.Sleep(8 * time.Hour)
		expect("after a week", renewed, "")
	})
}

func TestDigest(t *testing.T) {
	// The example of RFC 2831.
	sent := map[string]string{
		"username": "chris", "realm": "elwood.innosoft.com", "cnonce": "OA6MHXh6VqTrRk", "nc": "00000001", "digest-uri": "imap/elwood.innosoft.com",
	}
	if got := digestOf(sent, "secret", "OA6MG9tEQGm2hh", "AUTHENTICATE"); string(got) != "d388dad90d4bbd760a152321f2143af7" {
		t.Errorf("got %s", got)
	}
	a := newAuthenticator(t)
	if _, err := negotiate(t, a, replayedDigest(a)); err == nil {
		t.Error("the answer to another challenge was taken")
	}
}

// replayedDigest is a login with a real token, to a challenge that the server did not give.
func replayedDigest(a *Authenticator) []byte {
	identifier, password := decodeToken(must(a.IssueToken(ann, "ann", "")))
	sent := map[string]string{"username": base64.StdEncoding.EncodeToString(identifier)}
	response := digestOf(sent, base64.StdEncoding.EncodeToString(password), "old", "AUTHENTICATE")
	return saslRequest("DIGEST-MD5", "", fmt.Sprintf(`username="%s",nonce="old",response=%s`, sent["username"], response))
}

func TestProxies(t *testing.T) {
	a := newAuthenticator(t)
	a.Proxies = map[string][]string{"hue": {"*"}, "ann": {"bob"}}
	for _, c := range []struct {
		caller  Identity
		user    string
		allowed bool
	}{
		{ann, "ann", true}, {ann, "bob", true}, {ann, "eve", false}, {Identity{"bob", Password}, "ann", false},
		{Identity{"hue", Kerberos}, "eve", true}, {Identity{"hue", Token}, "eve", false},
	} {
		if err := a.CheckProxy(c.caller, c.user); (err == nil) != c.allowed {
			t.Errorf("%v as %s: got %v", c.caller, c.user, err)
		}
	}
}

func FuzzNegotiate(f *testing.F) {
	a := newAuthenticator(f)
	a.Passwords = []PasswordChecker{PasswordFile(os.DevNull + "/none")}
	f.Add(saslRequest("PLAIN", "\x00ann\x00guess"))
	f.Add(replayedDigest(a))
	f.Fuzz(func(t *testing.T, sent []byte) {
		synctest.Test(t, func(t *testing.T) {
			if login, err := negotiate(t, a, sent); err == nil {
				t.Errorf("logged in as %v", login.Identity)
			}
		})
	})
}

func FuzzToken(f *testing.F) {
	f.Add("AQEBAg", bytes.Repeat([]byte{1}, 300))
	f.Fuzz(func(t *testing.T, text string, identifier []byte) {
		decodeToken(text)
		identifier = identifier[:min(len(identifier), 1<<16-1)]
		if got, password := decodeToken(token{Identifier: identifier, Password: []byte("p")}.encode()); !bytes.Equal(got, identifier) || string(password) != "p" {
			t.Errorf("got %x and %q", got, password)
		}
	})
}
