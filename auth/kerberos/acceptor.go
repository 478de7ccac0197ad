// Package kerberos is both sides of a Kerberos 5 login through GSS-API (RFC 4121), and the protection that follows.
//
// gokrb5 supplies the messages and ciphers. Its own acceptor believes the realm that a client claims and cannot
// answer for mutual authentication, so the exchange is ours.
package kerberos

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jcmturner/gofork/encoding/asn1"
	"github.com/jcmturner/gokrb5/v8/asn1tools"
	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/gssapi"
	"github.com/jcmturner/gokrb5/v8/iana"
	"github.com/jcmturner/gokrb5/v8/iana/asnAppTag"
	"github.com/jcmturner/gokrb5/v8/iana/flags"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/iana/msgtype"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/spnego"
	"github.com/jcmturner/gokrb5/v8/types"
)

const maxClockSkew = 5 * time.Minute

// An Acceptor checks tickets for a server's principals.
type Acceptor struct {
	keytab     string
	principals []string
	rules      []rule

	mu     sync.Mutex
	seen   map[[sha256.Size]byte]time.Time // authenticators, and when they become too old to replay
	pruned time.Time
}

// NewAcceptor takes principals as service/host@REALM, where _HOST stands for this machine, and Hadoop's
// auth_to_local rules. With no rules, a user of the first principal's realm goes by the first part of its name.
func NewAcceptor(keytabPath string, principals, rules []string) (*Acceptor, error) {
	a := &Acceptor{keytab: keytabPath, seen: map[[sha256.Size]byte]time.Time{}}
	keys, err := a.keys()
	if err != nil {
		return nil, err
	}
	var held []string
	for _, entry := range keys.Entries {
		held = append(held, principalName(entry.Principal.Components, entry.Principal.Realm))
	}
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	for _, principal := range principals {
		principal = strings.Replace(principal, "/_HOST@", "/"+strings.ToLower(host)+"@", 1)
		if !slices.Contains(held, principal) {
			return nil, fmt.Errorf("the keytab %s has no key for %s", keytabPath, principal)
		}
		a.principals = append(a.principals, principal)
	}
	if len(a.principals) == 0 {
		return nil, errors.New("a keytab needs a principal")
	}
	_, realm, _ := strings.Cut(a.principals[0], "@")
	a.rules, err = parseRules(rules, realm)
	return a, err
}

// Principal returns the first of the server's names.
func (a *Acceptor) Principal() string { return a.principals[0] }

// keys reads the keytab, which is done for every login so that a new key works at once.
func (a *Acceptor) keys() (*keytab.Keytab, error) {
	data, err := os.ReadFile(a.keytab)
	if err != nil {
		return nil, err
	}
	keys := keytab.New()
	if keys.Unmarshal(data) != nil { // The library's error quotes the file's bytes.
		return nil, fmt.Errorf("%s is not a keytab", a.keytab)
	}
	return keys, nil
}

func principalName(parts []string, realm string) string {
	return strings.Join(parts, "/") + "@" + realm
}

// A Login is an accepted ticket.
type Login struct {
	Principal, User string
	Reply           []byte // proves the server to a client that asked for that; otherwise nil
	Context         *Context
}

// Accept checks the first token of a Kerberos context.
func (a *Acceptor) Accept(token []byte) (_ *Login, err error) {
	defer refuseMalformed(&err)
	var parsed spnego.KRB5Token
	if err := parsed.Unmarshal(token); err != nil {
		return nil, err
	} else if !parsed.IsAPReq() {
		return nil, errors.New("the token holds no ticket")
	}
	request := &parsed.APReq
	if err := a.verify(request); err != nil {
		return nil, err
	}
	ticket := request.Ticket.DecryptedEncPart
	login := &Login{Principal: principalName(ticket.CName.NameString, ticket.CRealm)}
	if login.User, err = localName(a.rules, ticket.CName.NameString, ticket.CRealm); err != nil {
		return nil, err
	}
	key := ticket.Key
	if request.Authenticator.SubKey.KeyType != 0 {
		key = request.Authenticator.SubKey
	}
	if login.Context, err = acceptedContext(key, uint32(request.Authenticator.SeqNumber)); err != nil {
		return nil, err
	}
	if types.IsFlagSet(&request.APOptions, flags.APOptionMutualRequired) {
		login.Reply, err = mutualReply(request)
	}
	return login, err
}

// AcceptNegotiated checks the token of an HTTP Negotiate header: Kerberos inside SPNEGO, or bare as JDBC sends it.
func (a *Acceptor) AcceptNegotiated(token []byte) (_ *Login, err error) {
	defer refuseMalformed(&err)
	var outer spnego.SPNEGOToken
	if outer.Unmarshal(token) != nil || !outer.Init {
		return a.Accept(token)
	}
	login, err := a.Accept(outer.NegTokenInit.MechTokenBytes)
	if err != nil {
		return nil, err
	}
	login.Reply, err = (&spnego.NegTokenResp{
		NegState:      asn1.Enumerated(spnego.NegStateAcceptCompleted),
		SupportedMech: outer.NegTokenInit.MechTypes[0], ResponseToken: login.Reply,
	}).Marshal()
	return login, err
}

// refuseMalformed recovers from the library's panics on short input.
func refuseMalformed(err *error) {
	if recover() != nil {
		*err = errors.New("malformed Kerberos token")
	}
}

func (a *Acceptor) verify(request *messages.APReq) error {
	if service := principalName(request.Ticket.SName.NameString, request.Ticket.Realm); !slices.Contains(a.principals, service) {
		return fmt.Errorf("the ticket is for another service, %q", service)
	}
	if _, err := cipherOf(request.Ticket.EncPart.EType); err != nil {
		return err
	}
	keys, err := a.keys()
	if err != nil {
		return err
	}
	if _, err := request.Verify(keys, maxClockSkew, types.HostAddress{}, nil); err != nil {
		return err
	}
	if claimed := request.Authenticator.CRealm; claimed != request.Ticket.DecryptedEncPart.CRealm {
		return fmt.Errorf("the client claims the realm %q, which is not its ticket's", claimed)
	}
	return a.remember(request.EncryptedAuthenticator.Cipher)
}

func (a *Acceptor) remember(authenticator []byte) error {
	digest, now := sha256.Sum256(authenticator), time.Now()
	a.mu.Lock()
	defer a.mu.Unlock()
	if _, replayed := a.seen[digest]; replayed {
		return errors.New("the request is a replay")
	}
	if now.Sub(a.pruned) > maxClockSkew {
		maps.DeleteFunc(a.seen, func(_ [sha256.Size]byte, stale time.Time) bool { return now.After(stale) })
		a.pruned = now
	}
	a.seen[digest] = now.Add(2 * maxClockSkew)
	return nil
}

// mutualReply returns an AP-REP token. It takes the client's first sequence number for the server's too.
func mutualReply(request *messages.APReq) ([]byte, error) {
	sent := request.Authenticator
	part, err := asn1.Marshal(messages.EncAPRepPart{CTime: sent.CTime, Cusec: sent.Cusec, SequenceNumber: sent.SeqNumber})
	if err != nil {
		return nil, err
	}
	part = asn1tools.AddASNAppTag(part, asnAppTag.EncAPRepPart)
	sealed, err := crypto.GetEncryptedData(part, request.Ticket.DecryptedEncPart.Key, keyusage.AP_REP_ENCPART, 0)
	if err != nil {
		return nil, err
	}
	reply, err := asn1.Marshal(messages.APRep{PVNO: iana.PVNO, MsgType: msgtype.KRB_AP_REP, EncPart: sealed})
	if err != nil {
		return nil, err
	}
	mechanism, err := asn1.Marshal(gssapi.OIDKRB5.OID())
	tokenID := []byte{2, 0}
	return asn1tools.AddASNAppTag(slices.Concat(mechanism, tokenID, asn1tools.AddASNAppTag(reply, asnAppTag.APREP)), 0), err
}
