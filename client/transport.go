package client

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/cookiejar"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/auth"
)

const connectTimeout = 20 * time.Second

var limits = &thrift.TConfiguration{MaxMessageSize: 1 << 30, MaxFrameSize: 1 << 30}

// connect returns a transport that is ready for calls, and a function that breaks it off.
func (c Config) connect(ctx context.Context) (_ thrift.TTransport, hangUp func(), _ error) {
	if c.HTTPPath != "" {
		return c.connectHTTP()
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	dial := (&net.Dialer{}).DialContext
	if c.TLS != nil {
		dial = (&tls.Dialer{Config: c.TLS}).DialContext
	}
	conn, err := dial(ctx, "tcp", c.Address)
	if err != nil {
		return nil, nil, err
	}
	hangUp = func() { conn.Close() }
	stream := thrift.NewStreamTransportRW(conn)
	if c.NoSASL {
		return stream, hangUp, nil
	}
	defer context.AfterFunc(ctx, hangUp)()
	var framed thrift.TTransport = thrift.NewTFramedTransportConf(stream, limits)
	if c.Kerberos.Principal != "" {
		framed, err = c.Kerberos.logIn(conn, c.Address)
	} else {
		err = auth.LogInPlain(conn, c.User, c.password())
	}
	if err != nil {
		hangUp()
		return nil, nil, fmt.Errorf("cannot log in to %s: %w", c.Address, cmp.Or(ctx.Err(), err))
	}
	return framed, hangUp, nil
}

// password is never empty, which Hive refuses even when it checks none.
func (c Config) password() string { return cmp.Or(c.Password, "anonymous") }

func (c Config) connectHTTP() (thrift.TTransport, func(), error) {
	scheme := "http://"
	if c.TLS != nil {
		scheme = "https://"
	}
	jar, _ := cookiejar.New(nil) // It cannot fail.
	client := &http.Client{
		Jar: jar, Transport: &http.Transport{TLSClientConfig: c.TLS, DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext},
		CheckRedirect: func(*http.Request, []*http.Request) error { return errors.New("the server redirects the call") },
	}
	if err := c.Kerberos.overHTTP(client, c.Address); err != nil {
		return nil, nil, err
	}
	transport, err := thrift.NewTHttpClientWithOptions(scheme+c.Address+c.HTTPPath, thrift.THttpClientOptions{Client: client})
	if err != nil {
		return nil, nil, err
	}
	credentials := "Basic " + base64.StdEncoding.EncodeToString([]byte(c.User+":"+c.password()))
	if c.Token != "" {
		credentials = "Bearer " + c.Token
	}
	transport.(*thrift.THttpClient).SetHeader("Authorization", credentials)
	transport.(*thrift.THttpClient).SetHeader("X-XSRF-HEADER", "true")
	return transport, client.CloseIdleConnections, nil
}
