package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/gssapi"
	"github.com/jcmturner/gokrb5/v8/iana/flags"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/spnego"
	"github.com/jcmturner/gokrb5/v8/types"
)

// An Initiator logs in to one service as the user who ran kinit.
type Initiator struct {
	client *client.Client
	ticket messages.Ticket
	key    types.EncryptionKey
}

// NewInitiator gets a ticket for service/host@REALM, where _HOST stands for the host.
func NewInitiator(principal, host string) (_ *Initiator, err error) {
	defer refuseMalformed(&err)
	settings, err := config.Load(cmp.Or(os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf"))
	if err != nil {
		return nil, err
	}
	path := strings.TrimPrefix(cmp.Or(os.Getenv("KRB5CCNAME"), fmt.Sprint("/tmp/krb5cc_", os.Getuid())), "FILE:")
	cache, err := credentials.LoadCCache(path)
	if err != nil {
		return nil, fmt.Errorf("no Kerberos tickets (run kinit, with a FILE: cache): %w", err)
	}
	service, realm, _ := strings.Cut(strings.Replace(principal, "/_HOST", "/"+strings.ToLower(host), 1), "@")
	if _, instance, _ := strings.Cut(service, "/"); realm != "" {
		settings.DomainRealm[instance] = realm
	}
	i := &Initiator{}
	if i.client, err = client.NewFromCCache(cache, settings); err == nil {
		i.ticket, i.key, err = i.client.GetServiceTicket(service)
	}
	return i, err
}

// Start returns the first token of a context, and a function that completes the context from the server's proof.
func (i *Initiator) Start() (token []byte, finish func(reply []byte) (*Context, error), _ error) {
	wanted := []int{gssapi.ContextFlagMutual, gssapi.ContextFlagSequence, gssapi.ContextFlagInteg, gssapi.ContextFlagConf}
	request, err := spnego.NewKRB5TokenAPREQ(i.client, i.ticket, i.key, wanted, []int{flags.APOptionMutualRequired})
	if err == nil {
		token, err = request.Marshal()
	}
	if err == nil {
		err = request.APReq.DecryptAuthenticator(i.key) // The library keeps no plain copy.
	}
	return token, func(reply []byte) (*Context, error) { return i.finish(request.APReq.Authenticator, reply) }, err
}

func (i *Initiator) finish(sent types.Authenticator, reply []byte) (_ *Context, err error) {
	defer refuseMalformed(&err)
	var token spnego.KRB5Token
	var proof messages.EncAPRepPart
	unproven := errors.New("the server did not prove that it is the principal")
	if token.Unmarshal(reply) != nil || !token.IsAPRep() {
		return nil, unproven
	}
	plain, err := crypto.DecryptEncPart(token.APRep.EncPart, i.key, keyusage.AP_REP_ENCPART)
	if err != nil || proof.Unmarshal(plain) != nil || !proof.CTime.Equal(sent.CTime) || proof.Cusec != sent.Cusec {
		return nil, unproven
	}
	key, keyFlag := i.key, byte(0)
	if proof.Subkey.KeyType != 0 {
		key, keyFlag = proof.Subkey, flagAcceptorKey
	}
	return newContext(key, side{keyFlag, keyusage.GSSAPI_INITIATOR_SEAL, uint64(uint32(sent.SeqNumber))},
		side{keyFlag | flagFromAcceptor, keyusage.GSSAPI_ACCEPTOR_SEAL, uint64(uint32(proof.SequenceNumber))})
}
