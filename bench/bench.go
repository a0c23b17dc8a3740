package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/bench/shop"
	"github.com/yoink-browser/yoink/bench/usage"
	"github.com/yoink-browser/yoink/bench/workspace"
)

// A bench holds what the suites share.
type bench struct {
	options
	workspace workspace.Workspace
	browser   string
	// scratch is a folder that is removed at the end.
	scratch string
}

func (b *bench) startShop(ctx context.Context, kind shop.Kind, products int) (*shop.Shop, error) {
	folder, err := shop.Build(ctx, b.workspace, kind, products)
	if err != nil {
		return nil, err
	}
	return shop.Start(kind, folder, products)
}

// yoink returns the start of a yoink-browser command line. It builds the program when it is first needed.
func (b *bench) yoink(ctx context.Context, args ...string) ([]string, error) {
	if b.binary == "" {
		built, err := b.workspace.BuildCommand(ctx, b.scratch)
		if err != nil {
			return nil, err
		}
		b.binary = built
	}
	return append(append([]string{b.binary}, args...), b.extra...), nil
}

// outputFile is where every run writes its JSON lines.
func (b *bench) outputFile() string { return filepath.Join(b.scratch, "output.jsonl") }

// measure runs a command line with nothing left over from earlier runs.
func (b *bench) measure(ctx context.Context, argv []string) (_ usage.Usage, err error) {
	storage := filepath.Join(b.scratch, "crawlee")
	if err := errors.Join(os.RemoveAll(b.outputFile()), os.RemoveAll(storage)); err != nil {
		return usage.Usage{}, err
	}
	// With a pipe for its log, the run would last until the last process that inherited the pipe had gone.
	log, err := os.Create(filepath.Join(b.scratch, "log"))
	if err != nil {
		return usage.Usage{}, err
	}
	defer func() { err = errors.Join(err, log.Close()) }()

	ctx, cancel := context.WithTimeout(ctx, b.timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), "CRAWLEE_STORAGE_DIR="+storage)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 5 * time.Second
	used, err := usage.Run(cmd)
	if err != nil {
		const most = 2000
		said, _ := os.ReadFile(log.Name())
		return used, fmt.Errorf("%s: %w\n%s", strings.Join(argv, " "), errors.Join(ctx.Err(), err), said[max(0, len(said)-most):])
	}
	return used, nil
}

func (b *bench) describeMachine(ctx context.Context) string {
	version, err := exec.CommandContext(ctx, b.browser, "--version").Output()
	if err != nil {
		version = []byte("version unknown")
	}
	return fmt.Sprintf("%s/%s, %d cores, %s (%s).", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), filepath.Base(b.browser), strings.TrimSpace(string(version)))
}
