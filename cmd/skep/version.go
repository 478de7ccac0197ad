package main

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/skepdb/skep/service/tcli"
)

func init() {
	commands["version"] = command{summary: "Print the version", run: func(_ context.Context, args []string) error {
		if err := parseFlags(newFlags("version", ""), args); err != nil {
			return err
		}
		fmt.Printf("skep %s (answers as Hive %s; %s, %s/%s)\n", version(), tcli.HiveVersion, runtime.Version(), runtime.GOOS, runtime.GOARCH)
		return nil
	}}
}

// version is the module's, which Go takes from the repository's tags.
func version() string {
	info, _ := debug.ReadBuildInfo()
	return info.Main.Version
}
