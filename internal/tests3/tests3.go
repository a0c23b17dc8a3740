// Package tests3 runs a real S3 server, MinIO, on loopback, for tests and benchmarks.
package tests3

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// Bucket is the one bucket that a server has.
const Bucket = "crawls"

const user = "yoink"

// A Server is a MinIO in a temporary folder.
type Server struct {
	Client                       *s3.Client
	dir, address, secret, binary string
	process                      *exec.Cmd
}

func findProgram() (string, error) {
	_, source, _, _ := runtime.Caller(0)
	for _, name := range []string{"minio", filepath.Join(filepath.Dir(source), "../../.cache/minio/bin/minio")} {
		if found, err := exec.LookPath(name); err == nil {
			return found, nil
		}
	}
	return "", errors.New("MinIO is not installed: run `make test` or `scripts/setup.sh minio`, or put minio on PATH")
}

// Start creates a server and waits until it answers.
func Start() (s *Server, err error) {
	s = &Server{secret: rand.Text()}
	if s.binary, err = findProgram(); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s.address = listener.Addr().String()
	if err := listener.Close(); err != nil {
		return nil, err
	}
	if s.dir, err = os.MkdirTemp("", "tests3"); err != nil {
		return nil, err
	}
	s.Client = s3.New(s3.Options{
		BaseEndpoint: aws.String("http://" + s.address), UsePathStyle: true, Region: "us-east-1", Retryer: aws.NopRetryer{},
		Credentials: credentials.NewStaticCredentialsProvider(user, s.secret, ""),
	})
	if err = s.Up(); err == nil {
		_, err = s.Client.CreateBucket(context.Background(), &s3.CreateBucketInput{Bucket: aws.String(Bucket)})
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// New is Start for a test, whose process it also points at the server.
func New(t *testing.T) *Server {
	t.Helper()
	s, err := Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	for _, variable := range s.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return s
}

// Env returns the variables that point a client at the server, and at no other store or source of credentials.
func (s *Server) Env() []string {
	return []string{
		"AWS_ENDPOINT_URL=http://" + s.address, "AWS_ACCESS_KEY_ID=" + user, "AWS_SECRET_ACCESS_KEY=" + s.secret, "AWS_REGION=us-east-1",
		"AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"AWS_ENDPOINT_URL_S3=", "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=", "AWS_PROFILE=", "AWS_SESSION_TOKEN=", "AWS_WEB_IDENTITY_TOKEN_FILE=",
		"AWS_CONTAINER_CREDENTIALS_RELATIVE_URI=", "AWS_CONTAINER_CREDENTIALS_FULL_URI=",
	}
}

// Up starts the server after Down.
func (s *Server) Up() error {
	process := exec.Command(s.binary, "server", "--quiet", "--address", s.address, filepath.Join(s.dir, "data"))
	process.Env = []string{"HOME=" + s.dir, "MINIO_ROOT_USER=" + user, "MINIO_ROOT_PASSWORD=" + s.secret, "MINIO_BROWSER=off", "MINIO_UPDATE=off"}
	if err := process.Start(); err != nil {
		return err
	}
	s.process = process
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for ; ; time.Sleep(50 * time.Millisecond) {
		if _, err := s.Client.ListBuckets(ctx, &s3.ListBucketsInput{}); err == nil {
			return nil
		} else if ctx.Err() != nil {
			return fmt.Errorf("MinIO did not start: %w", err)
		}
	}
}

// Down kills the server.
func (s *Server) Down() {
	if s.process != nil {
		_, _ = s.process.Process.Kill(), s.process.Wait()
		s.process = nil
	}
}

// Close stops the server and deletes it.
func (s *Server) Close() error {
	s.Down()
	return os.RemoveAll(s.dir)
}

// URL returns a key's s3:// address.
func URL(key string) string { return "s3://" + Bucket + "/" + key }

// Read returns an object's content.
func (s *Server) Read(key string) (string, error) {
	object, err := s.Client.GetObject(context.Background(), &s3.GetObjectInput{Bucket: aws.String(Bucket), Key: &key})
	if err != nil {
		return "", err
	}
	defer object.Body.Close()
	content, err := io.ReadAll(object.Body)
	return string(content), err
}
