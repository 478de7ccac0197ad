package hms

import (
	"context"
	"regexp"
	"time"

	"github.com/skepdb/skep/auth"
)

// alive is the status of a service that answers.
const alive = 2

func answer(result any) func(*call) (any, error) {
	return func(*call) (any, error) { return result, nil }
}

// setUser names the user of the rest of the connection. One who has logged in may name only whom they can act as.
func setUser(c *call) (any, error) {
	if c.Principal == "" {
		return nil, missing("user")
	} else if err := c.auth.CheckProxy(auth.Caller(c.ctx), c.Principal); err != nil {
		return nil, err
	}
	users, connection := &c.users, c.ctx
	if _, again := users.Swap(connection, c.Principal); !again {
		context.AfterFunc(c.ctx, func() { users.Delete(connection) })
	}
	return append(c.Names, c.Principal), nil
}

func issueToken(c *call) (any, error) {
	return c.auth.IssueToken(auth.Caller(c.ctx), c.Principal, c.Name)
}

// renewToken returns when the token must next be renewed.
func renewToken(c *call) (any, error) {
	return time.Now().Add(24 * time.Hour).UnixMilli(), c.auth.RenewToken(auth.Caller(c.ctx), c.Token)
}

func cancelToken(c *call) (any, error) { return nil, c.auth.CancelToken(auth.Caller(c.ctx), c.Token) }

var publicSetting = regexp.MustCompile(`^(hive|hdfs|mapred|metastore)`)

func getSetting(c *call) (any, error) {
	if !publicSetting.MatchString(c.Name) || c.settings.Hidden(c.Name) {
		return nil, raise("ConfigValSecurity", "For security reasons, the config key %.200s cannot be accessed", c.Name)
	} else if value, known := c.settings.Lookup(c.Name); known {
		return value, nil
	}
	return c.Fallback, nil
}
