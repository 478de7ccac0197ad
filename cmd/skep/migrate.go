package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/skepdb/skep/client"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/service/hms/migrate"
	"github.com/skepdb/skep/service/hms/wire"
	"github.com/skepdb/skep/settings"
)

func init() {
	commands["migrate"] = command{summary: "Copy the catalog of a Hive metastore", run: runMigrate}
}

type migrateFlags struct {
	data      dataFlags
	source    client.Config
	migration migrate.Migration
	dryRun    bool
}

func (f *migrateFlags) parse(args []string) error {
	m, flags := &f.migration, newFlags("migrate", "--from thrift://HOST:PORT [flags]")
	f.data.register(flags)
	flags.StringVar(&m.Address, "from", "", "the metastore's `URL`, as thrift://HOST:PORT")
	flags.StringVar(&f.source.Kerberos.Principal, "principal", "", "the metastore's Kerberos `NAME`, to log in with the tickets that kinit got")
	flags.Func("tls-ca", "use TLS, and trust the authorities in a PEM `FILE`", func(path string) (err error) {
		f.source.TLS = &tls.Config{}
		f.source.TLS.RootCAs, err = readAuthorities(path)
		return err
	})
	flags.Var((*list)(&m.Databases), "database", "the `NAME` of a database to copy, in place of all; repeatable")
	flags.Func("rewrite", "replace the start of locations, as `OLD=NEW`; repeatable", func(pair string) error {
		from, to, found := strings.Cut(pair, "=")
		if m.Rewrites = append(m.Rewrites, migrate.Rewrite{From: from, To: to}); !found {
			return errors.New("it is not OLD=NEW")
		}
		return nil
	})
	flags.BoolVar(&f.dryRun, "dry-run", false, "store nothing, and only report what Skep could not read")
	if err := parseFlags(flags, args); err != nil {
		return err
	}
	address, err := url.Parse(m.Address)
	if err != nil || address.Scheme != "thrift" || address.Port() == "" {
		return usageError{errors.New("--from must name a metastore, as thrift://HOST:PORT")}
	}
	f.source.Address, f.source.NoSASL = address.Host, f.source.Kerberos.Principal == ""
	if f.dryRun {
		warehouse := filepath.Join(f.data.dir, "warehouse")
		if _, err := os.Stat(warehouse); err == nil {
			f.data.allowPaths = append(f.data.allowPaths, warehouse)
		}
		f.data.dir = throwaway
	}
	return nil
}

func runMigrate(ctx context.Context, args []string) (err error) {
	var f migrateFlags
	if err := f.parse(args); err != nil {
		return err
	}
	protocol, hangUp, err := f.source.Dial(ctx)
	if err != nil {
		return err
	}
	defer hangUp()
	context.AfterFunc(ctx, hangUp)
	f.data.hiveconf = append(f.data.hiveconf, settings.Authorization.Name+"=false") // Whoever has the data directory may do anything.
	runtime, release, err := f.data.open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	m, failed, unreadable := &f.migration, 0, 0
	m.Source, m.Target = wire.Client{Protocol: protocol}, runtime.Catalog()
	m.Progress = func(table string, partitions, of int) {
		if of > 0 {
			table += fmt.Sprintf(": %d of %d partitions", partitions, of)
		}
		fmt.Fprintln(os.Stderr, table)
	}
	m.Failed = func(table string, cause error) {
		failed++
		fmt.Printf("Not copied: %s: %v\n", table, cause)
	}
	tables, err := m.Run(ctx)
	if err != nil {
		return err
	}
	session := runtime.NewDriver(operatorName())
	defer session.Close()
	for _, t := range tables {
		if err := checkReadable(ctx, session, t); err != nil {
			unreadable++
			fmt.Printf("Not readable by SQL: %s: %v\n", t.QualifiedName(), err)
		}
	}
	outcome := "copied"
	if f.dryRun {
		outcome = "would be copied"
	}
	fmt.Printf("Tables and views: %d %s, of which SQL cannot read %d; %d not copied\n", len(tables), outcome, unreadable, failed)
	if failed > 0 {
		return errSilent
	}
	return nil
}

// checkReadable compiles a query of a table or view, and checks the format and location of each of its folders.
func checkReadable(ctx context.Context, d *driver.Driver, t *metastore.Table) error {
	quote := strings.NewReplacer("`", "``").Replace
	x, err := d.Compile(ctx, "select * from `"+quote(t.Database)+"`.`"+quote(t.Name)+"`", driver.Options{})
	if err != nil {
		return err
	}
	if x.Close(); t.Type == metastore.View {
		return nil
	}
	s := &task.Session{Catalog: d.Catalog(), Env: &function.Env{Settings: d.Settings(), Zone: settings.Zone(d.Settings())}}
	if t, err = s.AsRead(t); err != nil {
		return err
	}
	folders, err := s.Catalog.Folders(ctx, t)
	if err != nil {
		return err
	}
	checked := map[*metastore.Storage]bool{}
	for _, p := range append(folders, t.AsPartition()) {
		if !checked[p.Storage] {
			if _, _, err := s.Format(t, p.Storage); err != nil {
				return err
			}
			checked[p.Storage] = true
		}
		if _, err := s.Catalog.Warehouse().ResolveStored(p.Location); err != nil {
			return err
		}
	}
	return nil
}
