package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/auth"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/service/listener"
	"github.com/skepdb/skep/service/tcli"
	"github.com/skepdb/skep/session"
	"github.com/skepdb/skep/settings"
)

func init() {
	commands["serve"] = command{summary: "Serve HiveServer2's API and the Metastore API", run: runServe}
}

type serveFlags struct {
	data     dataFlags
	security securityFlags
	log      logFlags
	host     string
	port     int
	scripts  list
	drain    time.Duration
	given    map[string]bool // the flags on the command line

	metastoreOnly bool
}

func (f *serveFlags) parse(args []string) error {
	flags := newFlags("serve", "[flags]")
	f.data.register(flags)
	f.data.registerUserCode(flags)
	f.security.register(flags)
	f.log.register(flags)
	flags.StringVar(&f.host, "host", "127.0.0.1", "the `ADDRESS` to listen on")
	flags.IntVar(&f.port, "port", 10000, "HiveServer2's `PORT`; 0 takes any free one, and does so for the other ports too")
	flags.Var(&f.scripts, "init", "a `FILE` of statements to run before the first client is answered; repeatable")
	flags.DurationVar(&f.drain, "drain", 5*time.Second, "the `TIME` that running statements get to finish after SIGTERM")
	flags.BoolVar(&f.metastoreOnly, "metastore-only", false, "serve the Metastore API and not HiveServer2's")
	noMetastore := flags.Bool("no-metastore", false, "do not serve the Metastore API")
	for _, p := range sidePorts {
		p.register(flags)
	}
	err := parseFlags(flags, args)
	if *noMetastore {
		metastorePort.number = -1
	}
	if err == nil && f.metastoreOnly && metastorePort.number < 0 {
		return usageError{errors.New("--metastore-only needs the metastore's port")}
	}
	f.given = map[string]bool{}
	flags.Visit(func(set *flag.Flag) { f.given[set.Name] = true })
	return err
}

// A server is what its ports share.
type server struct {
	security
	runtime  *driver.Runtime
	sessions *session.Manager
	host     *net.IPAddr
	ready    chan struct{} // closed once the --init scripts have run
}

func runServe(ctx context.Context, args []string) (err error) {
	var f serveFlags
	if err := f.parse(args); err != nil {
		return err
	}
	flushLog, err := f.log.apply()
	if err != nil {
		return err
	}
	defer flushLog()
	s := &server{ready: make(chan struct{})}
	if s.host, err = net.ResolveIPAddr("ip", f.host); err != nil {
		return fmt.Errorf("--host: %w", err)
	}
	if s.security, err = f.security.load(ctx, s.host.IP); err != nil {
		return err
	}
	if s.security.auth.Required() {
		f.data.defaults, _ = f.data.defaults.With(settings.Authorization.Name, "true") // The value is valid.
	}
	runtime, release, err := f.data.open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	s.runtime, s.sessions = runtime, session.NewManager(runtime)
	if err := f.security.checkHidden(s.reachable, runtime.Catalog().Warehouse().Secrets); err != nil {
		return err
	}
	if s.auth.Required() {
		if s.auth.Tokens, err = auth.OpenTokenStore(filepath.Join(f.data.dir, "tokens.json")); err != nil {
			return err
		}
	}
	return s.run(ctx, &f)
}

// reachable reports whether statements may name a file.
func (s *server) reachable(path string) bool {
	path, err := filepath.Abs(path)
	if err == nil {
		_, err = s.runtime.Catalog().Warehouse().Resolve(path)
	}
	return err == nil
}

// run serves until stopping ends, and then drains.
func (s *server) run(stopping context.Context, f *serveFlags) error {
	ctx, stop := context.WithCancel(context.WithoutCancel(stopping))
	var workers sync.WaitGroup
	defer workers.Wait()
	defer stop()

	url, err := s.startMainPort(ctx, f, &workers)
	if err != nil {
		return err
	}
	workers.Go(func() { s.sessions.Run(ctx, settings.SessionCheckInterval.Get(s.runtime.Settings())) })
	for _, p := range sidePorts {
		if err := p.start(ctx, s, f, &workers); err != nil {
			return err
		}
	}
	for _, script := range f.scripts {
		if err := s.runScript(stopping, script); err != nil {
			return err
		}
	}
	close(s.ready)
	slog.Info("started", "version", version(), "data", f.data.dir, "url", url)
	fmt.Println("Skep is ready:", url)

	<-stopping.Done()
	slog.Info("draining", "limit", f.drain)
	draining, cancel := context.WithTimeout(ctx, f.drain)
	defer cancel()
	s.sessions.Drain(draining)
	return nil
}

// startMainPort opens the port without which the server is of no use, and returns its URL.
func (s *server) startMainPort(ctx context.Context, f *serveFlags, workers *sync.WaitGroup) (string, error) {
	if p := metastorePort; f.metastoreOnly {
		l, err := s.listen(p.flag, p.chosen(f))
		if err != nil {
			return "", err
		}
		p.number = -1 // It is no side port now.
		workers.Go(func() { p.serve(ctx, s, l) })
		return p.url(s, l), nil
	}
	l, err := s.listen("port", f.port)
	if err != nil {
		return "", err
	}
	workers.Go(func() { s.serveThrift(ctx, l, tcli.NewProcessor(s.sessions, s.auth)) })
	// skep sql finds the server that holds a data directory by this file.
	return s.jdbcURL(l), os.WriteFile(filepath.Join(s.runtime.Catalog().ScratchDir(), "server.url"), []byte(s.jdbcURL(l)), 0o600)
}

func (s *server) listen(flagName string, port int) (net.Listener, error) {
	l, err := net.Listen("tcp", net.JoinHostPort(s.host.String(), strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("%w (--%s chooses another port)", err, flagName)
	}
	return l, nil
}

// serveThrift answers an API's calls until ctx ends. Clients that come early wait for the server to be ready.
func (s *server) serveThrift(ctx context.Context, l net.Listener, api thrift.TProcessor) {
	defer l.Close()
	select {
	case <-s.ready:
		(&listener.Server{Processor: api, Auth: s.auth, TLS: s.tls}).Serve(ctx, l)
	case <-ctx.Done():
	}
}

// address returns the host and port at which clients reach a listener.
func (s *server) address(l net.Listener) string {
	at := l.Addr().(*net.TCPAddr)
	if name, err := os.Hostname(); err == nil && at.IP.IsUnspecified() {
		return net.JoinHostPort(name, strconv.Itoa(at.Port))
	}
	return at.String()
}

func (s *server) jdbcURL(l net.Listener) string {
	url := "jdbc:hive2://" + s.address(l) + "/default"
	if s.tls != nil {
		url += ";ssl=true"
	}
	if s.auth.Kerberos != nil && len(s.auth.Passwords) == 0 {
		url += ";principal=" + s.auth.Kerberos.Principal()
	}
	return url
}

// runScript runs a file's statements as the user who started the server.
func (s *server) runScript(ctx context.Context, path string) error {
	script, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := s.sessions.RunScript(ctx, operatorName(), string(script)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// operatorName returns the user who runs the process. In a container, that may be only a number.
func operatorName() string {
	if operator, err := user.Current(); err == nil {
		return operator.Username
	}
	return strconv.Itoa(os.Getuid())
}
