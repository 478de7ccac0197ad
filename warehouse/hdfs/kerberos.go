package hdfs

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	krb "github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/keytab"

	"github.com/skepdb/skep/settings"
)

// logIn uses the operator's keytab, or else the tickets that kinit got.
func logIn(properties map[string]string) (*krb.Client, error) {
	conf, err := config.Load(cmp.Or(os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf"))
	if conf == nil {
		return nil, err
	}
	path := properties[settings.HDFSKeytab.Name]
	if path == "" {
		tickets, err := credentials.LoadCCache(strings.TrimPrefix(cmp.Or(os.Getenv("KRB5CCNAME"), fmt.Sprint("/tmp/krb5cc_", os.Getuid())), "FILE:"))
		if err != nil {
			return nil, fmt.Errorf("set %s, or run kinit: %w", settings.HDFSKeytab.Name, err)
		}
		return krb.NewFromCCache(tickets, conf, krb.DisablePAFXFAST(true))
	}
	keys, err := keytab.Load(path)
	if err != nil {
		return nil, err
	}
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	name, realm, _ := strings.Cut(strings.Replace(properties[settings.HDFSPrincipal.Name], "_HOST", strings.ToLower(host), 1), "@")
	if name == "" {
		return nil, fmt.Errorf("%s needs %s", settings.HDFSKeytab.Name, settings.HDFSPrincipal.Name)
	}
	client := krb.NewWithKeytab(name, cmp.Or(realm, conf.LibDefaults.DefaultRealm), keys, conf, krb.DisablePAFXFAST(true))
	return client, client.Login()
}
