package testpg

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Bouncer starts a PgBouncer before the server until the test ends, and returns url with its port.
// Its settings are the defaults, but for those given as lines of pgbouncer.ini.
func (s *Server) Bouncer(t testing.TB, url string, settings ...string) string {
	t.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program = "/usr/sbin/pgbouncer"
	}
	port, portErr := freePort()
	config, users := filepath.Join(s.dir, fmt.Sprint("pgbouncer-", port, ".ini")), filepath.Join(s.dir, fmt.Sprint("users-", port))
	ini := fmt.Sprintf("[databases]\n* = host=127.0.0.1 port=%d\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %d\nunix_socket_dir =\nauth_file = %s\n%s\n",
		s.port, port, users, strings.Join(settings, "\n"))
	err = errors.Join(portErr, os.WriteFile(config, []byte(ini), 0o600), os.WriteFile(users, fmt.Appendf(nil, "%q %q\n", "yoink", s.Password), 0o600), handOver(config, users))
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command(program, config)
	if isRoot() {
		command.Args = append(command.Args, "--user=postgres")
	}
	if err := command.Start(); err != nil {
		t.Fatalf("PgBouncer is not installed: run `make test`, `apt-get install pgbouncer` or `brew install pgbouncer`: %v", err)
	}
	t.Cleanup(func() { _, _ = command.Process.Kill(), command.Wait() })
	address := fmt.Sprint("127.0.0.1:", port)
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			_ = conn.Close()
			return strings.Replace(url, fmt.Sprint("127.0.0.1:", s.port), address, 1)
		}
		if time.Now().After(deadline) {
			t.Fatal("PgBouncer did not start: ", err)
		}
	}
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}
