package main

import (
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/skepdb/skep/client"
)

// sparkFlags name a cluster. They are no settings, so that no session can read or change them.
type sparkFlags struct{ url, passwordFile string }

func (f *sparkFlags) register(flags *flag.FlagSet) {
	flags.StringVar(&f.url, "spark-url", "", "the jdbc:hive2:// `URL` of the Spark Thrift Server or Kyuubi for hive.execution.engine=spark")
	flags.StringVar(&f.passwordFile, "spark-password-file", "", "a `FILE` that holds the password for --spark-url")
}

// server returns nil if there is no cluster.
func (f *sparkFlags) server() (*client.Config, error) {
	if f.url == "" {
		return nil, nil
	}
	config, err := client.ParseURL(f.url)
	if err != nil {
		return nil, usageError{fmt.Errorf("--spark-url: %w", err)}
	}
	if f.passwordFile != "" {
		config.Password, err = passwordIn(f.passwordFile)
	}
	return &config, err
}

func passwordIn(path string) (string, error) {
	content, err := os.ReadFile(path)
	return strings.TrimRight(string(content), "\r\n"), err
}
