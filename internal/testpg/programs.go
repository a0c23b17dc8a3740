package testpg

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// findPrograms returns the folder that has initdb and pg_ctl.
func findPrograms() (string, error) {
	for _, pattern := range []string{"/usr/lib/postgresql/*/bin/initdb", "/opt/homebrew/opt/postgresql*/bin/initdb", "/usr/local/opt/postgresql*/bin/initdb"} {
		if found, _ := filepath.Glob(pattern); len(found) > 0 {
			return filepath.Dir(found[len(found)-1]), nil
		}
	}
	if found, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(found), nil
	}
	return "", errors.New("the PostgreSQL server is not installed: run `make test`, `apt-get install postgresql` or `brew install postgresql`, or put initdb on PATH")
}

// PostgreSQL refuses to run as root, so root runs it as postgres.
func isRoot() bool { return os.Geteuid() == 0 }

func handOver(paths ...string) error {
	if !isRoot() {
		return nil
	}
	if output, err := exec.Command("chown", append([]string{"postgres"}, paths...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("root needs a user named postgres to run PostgreSQL: %w: %s", err, output)
	}
	return nil
}

func (s *Server) run(program string, args ...string) error {
	line := append([]string{filepath.Join(s.bin, program), "--pgdata=" + filepath.Join(s.dir, "data")}, args...)
	if isRoot() {
		line = append([]string{"runuser", "-u", "postgres", "--"}, line...)
	}
	command := exec.Command(line[0], line[1:]...)
	command.Dir = s.dir
	if output, err := command.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log")) // there is none before the first start
		return fmt.Errorf("%s: %w\n%s%s", program, err, output, log)
	}
	return nil
}

// Dump returns a database as SQL, with bytea values legible.
func (s *Server) Dump(url string) (string, error) {
	command := exec.Command(filepath.Join(s.bin, "pg_dump"), "--no-owner", "--inserts", url)
	command.Env = append(os.Environ(), "PGOPTIONS=-c bytea_output=escape")
	output, err := command.Output()
	return string(output), err
}
