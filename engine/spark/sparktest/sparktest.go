// Package sparktest starts real Spark servers on loopback for tests, through peers/spark.
package sparktest

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/skepdb/skep/client"
)

// A Server is Spark Thrift Server, and the cluster that it may have.
type Server struct {
	Address string
	// Workers, unless 0, is how many worker processes a standalone master has. Otherwise Spark is one process.
	Workers int

	dir     string
	process *exec.Cmd
	exited  chan struct{}
}

// startTimeout leaves the launcher the time to install Spark.
const startTimeout = 10 * time.Minute

// Start returns when the server takes sessions. After Kill, it starts it again at the same address.
func (s *Server) Start() (err error) {
	masterAddress, err := freeAddress()
	if s.Address == "" && err == nil {
		s.Address, err = freeAddress()
	}
	if err == nil {
		s.dir, err = os.MkdirTemp("", "skep-spark-")
	}
	if err != nil {
		return err
	}
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return err
	}
	s.process = exec.Command(filepath.Join(filepath.Dir(string(module)), "peers", "spark"), s.dir, portOf(s.Address))
	s.process.Env = append(os.Environ(), "TZ=UTC", "SPARK_HEAP=2g", "SPARK_MASTER=local[2]", "SPARK_MASTER_PORT="+portOf(masterAddress))
	s.process.Env = append(s.process.Env, "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC") // for short work
	if s.Workers > 0 {
		s.process.Env = append(s.process.Env, "SPARK_WORKERS="+strconv.Itoa(s.Workers))
	}
	s.process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := s.process.Start(); err != nil {
		return err
	}
	process, exited := s.process, make(chan struct{})
	s.exited = exited
	go func() {
		_ = process.Wait() // The log says why it ended.
		close(exited)
	}()
	for timeout := time.After(startTimeout); ; {
		session, err := client.Open(context.Background(), client.Config{Address: s.Address})
		if err == nil {
			return session.Close()
		}
		select {
		case <-time.After(200 * time.Millisecond):
			continue
		case <-exited:
		case <-timeout:
		}
		log, _ := os.ReadFile(filepath.Join(s.dir, "spark.log"))
		s.Kill()
		return fmt.Errorf("Spark did not start: %w\n%s", err, log[max(len(log)-2000, 0):])
	}
}

// Signal sends a signal to all of the server's processes.
func (s *Server) Signal(signal syscall.Signal) error {
	return syscall.Kill(-s.process.Process.Pid, signal)
}

// Kill ends all of the server's processes at once, if it has any.
func (s *Server) Kill() {
	if s.process != nil {
		_ = s.Signal(syscall.SIGKILL) // It fails only if they have ended.
		<-s.exited
		s.process, _ = nil, os.RemoveAll(s.dir)
	}
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

func portOf(address string) string {
	_, port, _ := net.SplitHostPort(address)
	return port
}

var (
	shared      Server
	startShared = sync.OnceValue(shared.Start)
)

// Address returns $SKEP_TEST_SPARK, or else that of a server which the tests of this process share until Stop.
func Address(t testing.TB) string {
	t.Helper()
	if address := os.Getenv("SKEP_TEST_SPARK"); address != "" {
		return address
	}
	if err := startShared(); err != nil {
		t.Fatal(err)
	}
	return shared.Address
}

// Stop ends the shared server, if it was started.
func Stop() { shared.Kill() }

// Cluster returns $SKEP_TEST_SPARK, or else the address of a master with two workers that lasts as long as the test.
func Cluster(t testing.TB) string {
	t.Helper()
	if address := os.Getenv("SKEP_TEST_SPARK"); address != "" {
		return address
	}
	s := &Server{Workers: 2}
	if err := s.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Kill)
	return s.Address
}
