//go:build integration && long

package integration

import (
	"net"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"
)

// TestJavaFunctionsOnHive shows that the recorded answers are still those of Hive itself.
func TestJavaFunctionsOnHive(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	address := listener.Addr().(*net.TCPAddr)
	check(t, listener.Close())
	cases, dir := sampleCases(t), t.TempDir()
	hive := exec.Command("../peers/hive", "server", dir, strconv.Itoa(address.Port))
	hive.Env = append(os.Environ(), "TZ=UTC")
	check(t, hive.Start())
	defer func() { _, _ = hive.Process.Kill(), hive.Wait() }()
	for deadline := time.Now().Add(5 * time.Minute); ; time.Sleep(time.Second) {
		if connection, err := net.Dial("tcp", address.String()); err == nil {
			check(t, connection.Close())
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("Hive did not start: %v", err)
		}
	}
	replaySamples(t, cases, address.Port, t.TempDir())
}
