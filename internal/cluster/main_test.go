//go:build unix

// Package cluster tests the command as several processes on one PostgreSQL.
package cluster

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/internal/testpg"
)

var (
	binary string
	server *testpg.Server
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "cluster")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary = filepath.Join(dir, "yoink-browser")
	if printed, err := exec.Command("go", "build", "-o", binary, "../../cmd/yoink-browser").CombinedOutput(); err != nil {
		log.Panic(err, string(printed))
	}
	if server, err = testpg.Start(); err != nil {
		log.Panic(err)
	}
	defer server.Close()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	command := exec.CommandContext(t.Context(), binary, args...)
	command.Stdout, command.Stderr = new(bytes.Buffer), new(bytes.Buffer)
	must(t, command.Start())
	return command
}

// finish returns the lines that the command has printed, sorted.
func finish(t *testing.T, command *exec.Cmd) []string {
	t.Helper()
	if err := command.Wait(); err != nil {
		t.Fatal(err, command.Stderr)
	}
	return slices.Sorted(strings.Lines(fmt.Sprint(command.Stdout)))
}
