package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/auth"
	"github.com/skepdb/skep/auth/kerberos"
)

// A Kerberos is a login with the tickets that kinit got.
type Kerberos struct {
	Principal string // the server's; empty for no such login
	QOP       string // the protections to allow, with commas between; empty for all
}

func (k Kerberos) initiator(address string) (*kerberos.Initiator, error) {
	host, _, _ := net.SplitHostPort(address)
	return kerberos.NewInitiator(k.Principal, host)
}

// logIn returns the transport for the calls that follow.
func (k Kerberos) logIn(conn net.Conn, address string) (thrift.TTransport, error) {
	allowed, err := auth.ParseQOP(cmp.Or(k.QOP, "auth,auth-int,auth-conf"))
	if err != nil {
		return nil, fmt.Errorf("saslQop: %w", err)
	}
	initiator, err := k.initiator(address)
	if err != nil {
		return nil, err
	}
	layer, err := auth.LogInKerberos(conn, initiator, allowed)
	stream := thrift.NewStreamTransportRW(conn)
	if layer == nil {
		return thrift.NewTFramedTransportConf(stream, limits), err
	}
	return &protected{TTransport: stream, layer: layer}, err
}

// protected is a framed transport whose frames go through a layer.
type protected struct {
	thrift.TTransport
	layer auth.Layer
	in    bytes.Reader
	out   bytes.Buffer
}

func (p *protected) Write(b []byte) (int, error) { return p.out.Write(b) }

func (p *protected) Flush(ctx context.Context) error {
	defer p.out.Reset()
	frame, err := p.layer.Wrap(make([]byte, 4), p.out.Bytes())
	if err != nil {
		return err
	}
	binary.BigEndian.PutUint32(frame, uint32(len(frame)-4))
	if _, err := p.TTransport.Write(frame); err != nil {
		return err
	}
	return p.TTransport.Flush(ctx)
}

func (p *protected) Read(b []byte) (int, error) {
	for p.in.Len() == 0 {
		var size uint32
		if err := binary.Read(p.TTransport, binary.BigEndian, &size); err != nil {
			return 0, err
		}
		frame, err := io.ReadAll(io.LimitReader(p.TTransport, min(int64(size), int64(limits.MaxFrameSize))))
		if err == nil {
			frame, err = p.layer.Unwrap(frame)
		}
		if err != nil {
			return 0, err
		}
		p.in.Reset(frame)
	}
	return p.in.Read(b)
}

// negotiating gives each request a token of its own, since a server takes each only once.
type negotiating struct {
	*http.Transport
	initiator *kerberos.Initiator
}

// overHTTP makes a client log in with every request, if there is a principal.
func (k Kerberos) overHTTP(client *http.Client, address string) error {
	if k.Principal == "" {
		return nil
	}
	initiator, err := k.initiator(address)
	client.Transport = negotiating{client.Transport.(*http.Transport), initiator}
	return err
}

func (n negotiating) RoundTrip(r *http.Request) (*http.Response, error) {
	token, _, err := n.initiator.Start()
	if err != nil {
		return nil, err
	}
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Negotiate "+base64.StdEncoding.EncodeToString(token))
	return n.Transport.RoundTrip(r)
}
