package auth

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const (
	tokenHeader    = "X-Hive-Delegation-Token"
	cookieName     = "hive.server2.auth"
	cookieLifetime = 15 * time.Minute // how long a login is trusted without being checked again
)

// CheckHost refuses a request for a name that may be a web page's own, which DNS has been made to lead here.
// With authentication any name will do, since a browser keeps credentials by name.
func (a *Authenticator) CheckHost(r *http.Request) error {
	host := (&url.URL{Host: r.Host}).Hostname()
	_, notAddress := netip.ParseAddr(host)
	own, _ := os.Hostname()
	if a.Required() || a.AnyHost || notAddress == nil || strings.EqualFold(host, "localhost") || strings.EqualFold(host, own) {
		return nil
	}
	return errors.New("Without authentication, the Host must be an address or this machine's name")
}

// AuthenticateHTTP returns a request's caller, and sets the headers of the reply or of the refusal.
func (a *Authenticator) AuthenticateHTTP(w http.ResponseWriter, r *http.Request) (Identity, error) {
	if !a.Required() {
		user, _, _ := r.BasicAuth()
		return Identity{User: user}, nil
	}
	if a.needsLayer() {
		return Identity{}, errors.New("This server requires a protection that HTTP has only with TLS")
	}
	id, err := a.checkHeaders(w, r)
	if err == nil {
		return id, nil
	}
	if a.Kerberos != nil {
		w.Header().Add("WWW-Authenticate", "Negotiate")
	}
	if len(a.Passwords) > 0 {
		w.Header().Add("WWW-Authenticate", `Basic realm="Skep"`)
	}
	if a.JWT != nil {
		w.Header().Add("WWW-Authenticate", "Bearer")
	}
	if errors.Is(err, errNoCredentials) {
		return Identity{}, err
	}
	return Identity{}, refuse(r.RemoteAddr, err)
}

var errNoCredentials = errors.New("This server requires authentication")

func (a *Authenticator) checkHeaders(w http.ResponseWriter, r *http.Request) (Identity, error) {
	scheme, credentials, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	user, password, basic := r.BasicAuth()
	remembered, hasCookie := a.cookies.read(r)
	switch {
	case hasCookie && (scheme == "" || basic && user == remembered.User):
		return remembered, nil
	case basic:
		id, err := a.checkPassword(r.Context(), r.RemoteAddr, user, password)
		return id, a.remember(w, r, id, err)
	case strings.EqualFold(scheme, "Negotiate") && a.Kerberos != nil:
		id, err := a.negotiate(w, credentials)
		return id, a.remember(w, r, id, err)
	// These two are quick to check, and a cookie would outlive their end.
	case strings.EqualFold(scheme, "Bearer") && a.JWT != nil:
		return a.JWT.verify(r.Context(), credentials)
	case r.Header.Get(tokenHeader) != "" && a.Tokens != nil && !a.Exposed:
		token, err := a.Tokens.verify(r.Header.Get(tokenHeader))
		return Identity{User: token.Owner, Method: Token}, err
	}
	return Identity{}, errNoCredentials
}

func (a *Authenticator) negotiate(w http.ResponseWriter, credentials string) (Identity, error) {
	token, err := base64.StdEncoding.DecodeString(strings.Trim(credentials, " :")) // JDBC puts a colon first.
	if err != nil {
		return Identity{}, err
	}
	login, err := a.Kerberos.AcceptNegotiated(token)
	if err != nil {
		return Identity{}, err
	}
	if login.Reply != nil {
		w.Header().Set("WWW-Authenticate", "Negotiate "+base64.StdEncoding.EncodeToString(login.Reply))
	}
	return Identity{User: login.User, Method: Kerberos}, nil
}

// remember gives a cookie for a login that succeeded.
func (a *Authenticator) remember(w http.ResponseWriter, r *http.Request, id Identity, loginErr error) error {
	if loginErr != nil || a.Exposed {
		return loginErr
	}
	return a.cookies.write(w, id, r.TLS != nil)
}

// A cookieJar signs cookies with a key that lasts as long as the process.
type cookieJar struct {
	once   sync.Once
	secret []byte
}

type cookieClaims struct {
	jwt.RegisteredClaims
	Method Method `json:"method"`
}

func (j *cookieJar) key() []byte {
	j.once.Do(func() { j.secret = []byte(rand.Text() + rand.Text()) })
	return j.secret
}

func (j *cookieJar) write(w http.ResponseWriter, id Identity, secure bool) error {
	claims := cookieClaims{jwt.RegisteredClaims{Subject: id.User, ExpiresAt: jwt.NewNumericDate(time.Now().Add(cookieLifetime))}, id.Method}
	value, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(j.key())
	if err == nil {
		http.SetCookie(w, &http.Cookie{Name: cookieName, Value: value, Path: "/", HttpOnly: true, Secure: secure, SameSite: http.SameSiteStrictMode})
	}
	return err
}

func (j *cookieJar) read(r *http.Request) (Identity, bool) {
	cookie, err := r.Cookie(cookieName)
	if err != nil {
		return Identity{}, false
	}
	var claims cookieClaims
	_, err = jwt.ParseWithClaims(cookie.Value, &claims, func(*jwt.Token) (any, error) { return j.key(), nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithExpirationRequired())
	return Identity{User: claims.Subject, Method: claims.Method}, err == nil
}
