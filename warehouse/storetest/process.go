// Package storetest runs real S3 and HDFS servers on loopback, and holds the contract that every file system meets.
package storetest

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A Server is a running store.
type Server struct {
	// URL is the top of the bucket or cluster, without a slash at the end.
	URL string
	// Address is where it listens: of HDFS, the first name node.
	Address string
	// Properties are Hadoop's, for a client.
	Properties map[string]string

	dir       string
	processes map[string]*process
}

type process struct {
	*exec.Cmd
	log   string
	ended chan struct{}
}

const startTimeout = 90 * time.Second

// script runs one of the repository's, and returns the line that it prints.
func script(path string, args ...string) (string, error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	command := exec.Command(filepath.Join(filepath.Dir(string(module)), path), args...)
	command.Stderr = os.Stderr
	out, err := command.Output()
	return strings.TrimSpace(string(out)), err
}

// freePorts is for programs that cannot choose ports themselves.
func freePorts(count int) ([]string, error) {
	ports := make([]string, count)
	for i := range ports {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer l.Close()
		_, ports[i], _ = net.SplitHostPort(l.Addr().String())
	}
	return ports, nil
}

func (s *Server) start(name string, command *exec.Cmd) error {
	p := &process{Cmd: command, log: filepath.Join(s.dir, name+".log"), ended: make(chan struct{})}
	log, err := os.Create(p.log)
	if err != nil {
		return err
	}
	defer log.Close()
	command.Dir, command.Stdout, command.Stderr = s.dir, log, log
	if err := command.Start(); err != nil {
		return err
	}
	go func() { _ = command.Wait(); close(p.ended) }()
	s.processes[name] = p
	return nil
}

// await returns once ready succeeds, or a process has ended.
func (s *Server) await(ready func() error) error {
	for deadline := time.Now().Add(startTimeout); ; time.Sleep(100 * time.Millisecond) {
		err := ready()
		if err == nil || time.Now().After(deadline) {
			return err
		}
		for name, p := range s.processes {
			select {
			case <-p.ended:
				log, _ := os.ReadFile(p.log)
				return errors.Join(err, fmt.Errorf("%s ended: %s", name, log[max(0, len(log)-4000):]))
			default:
			}
		}
	}
}

func (s *Server) kill(name string) {
	_ = s.processes[name].Process.Kill() // It may have ended.
	<-s.processes[name].ended
	delete(s.processes, name)
}

// Stop ends the server's processes.
func (s *Server) Stop() {
	for name := range s.processes {
		s.kill(name)
	}
}

// Flags returns those by which skep reaches the server.
func (s *Server) Flags() (flags []string) {
	for key, value := range s.Properties {
		flags = append(flags, "--hiveconf", key+"="+value)
	}
	return flags
}
