package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/yoink-browser/yoink/bench/workspace"
)

var (
	checkout    workspace.Workspace
	binary      string
	browserPath string
)

func TestMain(m *testing.M) {
	status, err := prepareAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

func prepareAndRun(m *testing.M) (status int, err error) {
	ctx := context.Background()
	if checkout, err = workspace.Find(ctx); err != nil {
		return 0, err
	}
	if browserPath, err = workspace.Browser(); err != nil {
		return 0, err
	}
	if err := checkout.BuildApps(ctx); err != nil {
		return 0, err
	}
	dir, err := os.MkdirTemp("", "e2e")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if binary, err = checkout.BuildCommand(ctx, dir); err != nil {
		return 0, err
	}
	return m.Run(), nil
}
