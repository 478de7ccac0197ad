package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/client"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/shell"
)

// sessionFlags say where the shell's statements run, and how its session starts.
type sessionFlags struct {
	data      dataFlags
	database  string
	variables list

	url, user, password, passwordFile string

	place string // for people, once the session is open
}

func (f *sessionFlags) register(flags *flag.FlagSet) {
	f.data.register(flags)
	flags.StringVar(&f.database, "database", "", "the `NAME` of the database to start in")
	flags.Var(&f.variables, "hivevar", "a variable, as `NAME=VALUE`; repeatable")
	flags.Var(&f.variables, "define", "the same as --hivevar `NAME=VALUE`")
	flags.Var(&f.variables, "d", "the same as --hivevar `NAME=VALUE`")
}

func (f *sessionFlags) registerServer(flags *flag.FlagSet) {
	flags.StringVar(&f.url, "u", "", "the jdbc:hive2:// `URL` of a server to use in place of --data")
	flags.StringVar(&f.user, "n", "", "the user's `NAME` (default: yours)")
	flags.StringVar(&f.password, "p", "", "the `PASSWORD`; other users of this machine can see it, so prefer -w")
	flags.StringVar(&f.passwordFile, "w", "", "a `FILE` that holds the password")
}

// assignments adds a flag's NAME=VALUE pairs to settings, under a prefix.
func assignments(settings map[string]string, flagName, prefix string, pairs list) error {
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, "=")
		if !found {
			return usageError{fmt.Errorf("--%s %s is not NAME=VALUE", flagName, pair)}
		}
		settings[prefix+name] = value
	}
	return nil
}

func ownName() string {
	if own, err := user.Current(); err == nil {
		return own.Username
	}
	return "anonymous"
}

// open starts a session: on the server of -u, or on the one that holds the data directory, or else in this process.
func (f *sessionFlags) open(ctx context.Context) (_ shell.Session, release func() error, _ error) {
	if f.url != "" {
		return f.connect(ctx, f.url)
	}
	f.place = f.data.dir
	f.data.allowPaths = append(f.data.allowPaths, "/") // The process is the user's own.
	d, release, err := f.start(ctx, f.data)
	if errors.Is(err, catalog.ErrInUse) {
		if url, absent := os.ReadFile(filepath.Join(f.data.dir, "scratch", "server.url")); absent == nil {
			return f.connect(ctx, string(url))
		}
		return nil, nil, fmt.Errorf("%w; to share it, start skep serve first", err)
	} else if err != nil {
		return nil, nil, err
	}
	if f.database != "" {
		if err := d.Use(ctx, f.database); err != nil {
			return nil, nil, errors.Join(err, release())
		}
	}
	return shell.Local(d), release, nil
}

// start opens the data in this process, and a session that has the variables.
func (f *sessionFlags) start(ctx context.Context, data dataFlags) (_ *driver.Driver, release func() error, _ error) {
	variables := map[string]string{}
	if err := assignments(variables, "hivevar", "hivevar:", f.variables); err != nil {
		return nil, nil, err
	}
	data.allowUserCode() // The code is the user's own, and runs as that user.
	runtime, closeRuntime, err := data.open(ctx)
	if err != nil {
		return nil, nil, err
	}
	d := runtime.NewDriver(cmp.Or(f.user, ownName()))
	release = func() error { return errors.Join(d.Close(), closeRuntime()) }
	for name, value := range variables {
		if err := d.Set(name, value); err != nil {
			return nil, nil, errors.Join(err, release())
		}
	}
	return d, release, nil
}

func (f *sessionFlags) connect(ctx context.Context, url string) (_ shell.Session, release func() error, _ error) {
	config, err := client.ParseURL(url)
	if err != nil {
		return nil, nil, usageError{fmt.Errorf("-u: %w", err)}
	}
	if f.data.site != "" {
		return nil, nil, usageError{errors.New("--config cannot change a server that is running: use --hiveconf")}
	}
	given := map[string]string{}
	if err := cmp.Or(assignments(given, "hiveconf", "", f.data.hiveconf), assignments(given, "hivevar", "hivevar:", f.variables)); err != nil {
		return nil, nil, err
	}
	maps.Copy(config.Settings, given)
	if f.passwordFile != "" {
		if f.password, err = passwordIn(f.passwordFile); err != nil {
			return nil, nil, err
		}
	}
	config.User, config.Password = cmp.Or(f.user, config.User, ownName()), cmp.Or(f.password, config.Password)
	config.Database, f.place = cmp.Or(f.database, config.Database), config.Address
	session, err := client.Open(ctx, config)
	if err != nil {
		return nil, nil, err
	}
	return shell.Remote(session), session.Close, nil
}
