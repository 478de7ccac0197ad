package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/settings"
)

// throwaway, as the data directory, asks for one that is deleted on exit.
const throwaway = ":memory:"

// dataFlags say which data to open, and under what settings.
type dataFlags struct {
	dir        string
	allowPaths list
	site       string
	hiveconf   list
	spark      sparkFlags
	defaults   settings.Values // which the flags override
}

func (f *dataFlags) register(flags *flag.FlagSet) {
	flags.StringVar(&f.dir, "data", defaultDataDir(), "the `DIR` of the catalog and the warehouse; "+throwaway+" makes one that is deleted on exit")
	flags.Var(&f.allowPaths, "allow-path", "a `DIR`, s3a://bucket/dir or hdfs://host/dir, beside the warehouse, that statements may read and write; repeatable")
	f.spark.register(flags)
	flags.StringVar(&f.site, "config", "", "a hive-site.xml `FILE` of settings")
	flags.Var(&f.hiveconf, "hiveconf", "a setting, as `KEY=VALUE`; repeatable")
}

// defaultDataDir follows the XDG rule. It is empty for a user without a home.
func defaultDataDir() string {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "skep")
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".local", "share", "skep")
}

func (f *dataFlags) settings() (values settings.Values, err error) {
	if values = f.defaults; f.site != "" {
		if values, err = values.WithSiteFile(f.site); err != nil {
			return values, err
		}
	}
	for _, pair := range f.hiveconf {
		key, value, found := strings.Cut(pair, "=")
		if !found {
			return values, usageError{fmt.Errorf("--hiveconf %s is not KEY=VALUE", pair)}
		}
		if values, err = values.With(key, value); err != nil {
			return values, err
		}
	}
	return values, nil
}

// open claims the data directory and starts the engine. Afterwards f.dir is the directory in use.
func (f *dataFlags) open(ctx context.Context) (_ *driver.Runtime, release func() error, _ error) {
	values, err := f.settings()
	if err != nil {
		return nil, nil, err
	}
	spark, err := f.spark.server()
	if err != nil {
		return nil, nil, err
	}
	remove := func() error { return nil }
	switch f.dir {
	case "":
		return nil, nil, usageError{errors.New("--data must name a directory")}
	case throwaway:
		if f.dir, err = os.MkdirTemp("", "skep-"); err != nil {
			return nil, nil, err
		}
		remove = func() error { return os.RemoveAll(f.dir) }
	}
	runtime, err := driver.Open(ctx, driver.Config{Config: catalog.Config{DataDir: f.dir, AllowPaths: f.allowPaths}, Settings: values, Spark: spark})
	if err != nil {
		return nil, nil, errors.Join(err, remove())
	}
	return runtime, func() error { return errors.Join(runtime.Close(), remove()) }, nil
}
