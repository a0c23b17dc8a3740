// Package testpg runs a real PostgreSQL on loopback, for tests and benchmarks.
//
//	testpg.go    the server and its databases
//	programs.go  finding and running PostgreSQL's programs
//	pgbouncer.go a pooler before it
package testpg

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// A Server is a PostgreSQL in a temporary folder.
type Server struct {
	// Password is the user yoink's.
	Password string
	bin, dir string
	port     int
}

// Start creates a server and waits until it answers.
func Start() (*Server, error) {
	bin, err := findPrograms()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "testpg")
	if err != nil {
		return nil, err
	}
	s := &Server{Password: rand.Text(), bin: bin, dir: dir}
	if err := s.create(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return s, nil
}

func (s *Server) create() error {
	passwordFile := filepath.Join(s.dir, "password")
	if err := os.WriteFile(passwordFile, []byte(s.Password), 0o600); err != nil {
		return err
	}
	if err := handOver(s.dir, passwordFile); err != nil {
		return err
	}
	if err := s.run("initdb", "--no-sync", "--username=yoink", "--auth=scram-sha-256", "--pwfile="+passwordFile, "--encoding=UTF8", "--locale=C"); err != nil {
		return err
	}
	var err error
	if s.port, err = freePort(); err != nil {
		return err
	}
	settings := fmt.Sprintf("listen_addresses = '127.0.0.1'\nport = %d\nunix_socket_directories = ''\nmax_connections = 300\n", s.port)
	if err := os.WriteFile(filepath.Join(s.dir, "data", "postgresql.auto.conf"), []byte(settings), 0o600); err != nil {
		return err
	}
	return s.Up()
}

// Up starts the server after Down.
func (s *Server) Up() error {
	return s.run("pg_ctl", "start", "--wait", "--log="+filepath.Join(s.dir, "log"))
}

// Down stops the server and cuts its connections.
func (s *Server) Down() error { return s.run("pg_ctl", "stop", "--wait", "--mode=fast") }

// Close stops the server and deletes it.
func (s *Server) Close() error {
	return errors.Join(s.run("pg_ctl", "stop", "--wait", "--mode=immediate"), os.RemoveAll(s.dir))
}

// URL returns a database's address, with the password.
func (s *Server) URL(database string) string {
	return fmt.Sprintf("postgres://yoink:%s@127.0.0.1:%d/%s?sslmode=disable", s.Password, s.port, database)
}

// Create returns the URL of a new, empty database.
func (s *Server) Create() (string, error) {
	name := "crawl_" + strings.ToLower(rand.Text())
	return s.URL(name), Query(s.URL("postgres"), "CREATE DATABASE "+name)
}

// Database is Create for a test.
func (s *Server) Database(t testing.TB) string {
	t.Helper()
	url, err := s.Create()
	if err != nil {
		t.Fatal(err)
	}
	return url
}

// Query runs SQL on a connection of its own, and scans the first row if there is anything to scan it into.
func Query(url, sql string, into ...any) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	if len(into) > 0 {
		err = conn.QueryRow(ctx, sql).Scan(into...)
	} else {
		_, err = conn.Exec(ctx, sql)
	}
	return errors.Join(err, conn.Close(ctx))
}
