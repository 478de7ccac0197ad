package main

import (
	"flag"

	"github.com/skepdb/skep/settings"
)

// registerUserCode adds the flag by which an operator lets users run code on the server.
func (f *dataFlags) registerUserCode(flags *flag.FlagSet) {
	const doc = "let users run scripts (TRANSFORM) and Java functions, which can do whatever the server's user can"
	flags.BoolFunc("allow-user-code", doc, func(value string) error { return f.hiveconf.Set(settings.AllowUserCode.Name + "=" + value) })
}

// allowUserCode makes that the default, which a --hiveconf can still change.
func (f *dataFlags) allowUserCode() {
	f.hiveconf = append(list{settings.AllowUserCode.Name + "=true"}, f.hiveconf...)
}
