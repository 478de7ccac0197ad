package auth

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/go-ldap/ldap/v3"
	"golang.org/x/text/unicode/norm"
)

const ldapTimeout = 10 * time.Second

// LDAP checks passwords by binding to a directory as the user. In its patterns and filters, {user} is the name
// given and {dn} is the user's entry, each escaped.
type LDAP struct {
	URL string
	TLS *tls.Config // for ldaps, and for StartTLS on ldap; nil sends passwords in the clear

	// The user's entry is the first of UserPatterns that binds, or else the one that UserFilter finds under Base.
	UserPatterns     []string
	Base, UserFilter string
	// GroupFilter, unless empty, must find an entry under Base.
	GroupFilter string
	// BindDN, unless empty, is who searches. Otherwise a user is looked for anonymously, and a group by the user.
	BindDN, BindPassword string
}

// Validate refuses settings that cannot work, or that would let one user's password stand for another's.
func (l *LDAP) Validate() error {
	if parsed, err := url.Parse(l.URL); err != nil || parsed.Scheme != "ldap" && parsed.Scheme != "ldaps" {
		return errors.New("the LDAP URL must start with ldap:// or ldaps://")
	}
	if l.Base == "" && (len(l.UserPatterns) == 0 || l.GroupFilter != "") {
		return errors.New("LDAP needs a base to search under, unless it has user patterns and no group filter")
	}
	for _, pattern := range append([]string{l.UserFilter}, l.UserPatterns...) {
		if !strings.Contains(pattern, "{user}") {
			return fmt.Errorf("the LDAP pattern %q has no {user}", pattern)
		}
	}
	if l.GroupFilter != "" && !strings.Contains(l.GroupFilter, "{user}") && !strings.Contains(l.GroupFilter, "{dn}") {
		return fmt.Errorf("the LDAP group filter %q has no {user} or {dn}", l.GroupFilter)
	}
	return nil
}

// foldName gives the one spelling of the many that a directory takes for the same name.
func foldName(user string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(user))), " ")
}

// CheckPassword implements PasswordChecker.
func (l *LDAP) CheckPassword(ctx context.Context, user, password string) (string, error) {
	conn, err := l.dial()
	if err != nil {
		return "", err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	user = foldName(user)
	dn, err := l.bindUser(conn, user, password)
	if err != nil || l.GroupFilter == "" {
		return user, err
	}
	groups, err := l.search(conn, l.GroupFilter, user, dn)
	if err == nil && len(groups) == 0 {
		err = errors.New("the LDAP group filter finds nothing")
	}
	return user, err
}

func (l *LDAP) dial() (*ldap.Conn, error) {
	conn, err := ldap.DialURL(l.URL, ldap.DialWithDialer(&net.Dialer{Timeout: ldapTimeout}), ldap.DialWithTLSConfig(l.TLS))
	if err != nil {
		return nil, err
	}
	conn.SetTimeout(ldapTimeout)
	if _, secure := conn.TLSConnectionState(); !secure && l.TLS != nil {
		if err := conn.StartTLS(l.TLS); err != nil {
			return nil, errors.Join(err, conn.Close())
		}
	}
	return conn, nil
}

func (l *LDAP) bindUser(conn *ldap.Conn, user, password string) (dn string, err error) {
	for _, pattern := range l.UserPatterns {
		dn = strings.ReplaceAll(pattern, "{user}", ldap.EscapeDN(user))
		if err = conn.Bind(dn, password); err == nil {
			return dn, nil
		}
	}
	if len(l.UserPatterns) > 0 {
		return "", err
	}
	entries, err := l.search(conn, l.UserFilter, user, "")
	if err != nil {
		return "", err
	} else if len(entries) != 1 {
		return "", fmt.Errorf("the LDAP user filter finds %d entries", len(entries))
	}
	return entries[0].DN, conn.Bind(entries[0].DN, password)
}

func (l *LDAP) search(conn *ldap.Conn, filter, user, dn string) ([]*ldap.Entry, error) {
	if l.BindDN != "" {
		if err := conn.Bind(l.BindDN, l.BindPassword); err != nil {
			return nil, fmt.Errorf("cannot bind as %s: %w", l.BindDN, err)
		}
	}
	const noAttributes = "1.1"
	result, err := conn.Search(&ldap.SearchRequest{
		BaseDN: l.Base, Scope: ldap.ScopeWholeSubtree, Attributes: []string{noAttributes},
		Filter: strings.NewReplacer("{user}", ldap.EscapeFilter(user), "{dn}", ldap.EscapeFilter(dn)).Replace(filter),
	})
	if err != nil {
		return nil, err
	}
	return result.Entries, nil
}
