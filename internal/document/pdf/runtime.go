package pdf

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// mostMemory is what PDFium may use for one file.
	mostMemory   = 512 << 20
	wasmPageSize = 64 << 10
	mostAtOnce   = 4
)

// sandboxes compiles PDFium at the first PDF. Each file then gets an instance of its own, with no files, network or output.
var sandboxes = sync.OnceValues(func() (pdfium.Pool, error) {
	// Without CloseOnContextDone nothing could stop a call, and a long one would hold up Go's garbage collector too.
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(mostMemory / wasmPageSize).WithCloseOnContextDone(true)
	start := func(config wazero.RuntimeConfig) (pdfium.Pool, error) {
		return webassembly.Init(webassembly.Config{
			MaxTotal: min(runtime.GOMAXPROCS(0)+1, mostAtOnce), RuntimeConfig: config,
			FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		})
	}
	// A cache that can't be used only costs the seconds that it would save.
	if cache, err := compilationCache(); err == nil {
		if pool, err := start(config.WithCompilationCache(cache)); err == nil {
			return pool, nil
		}
	}
	return start(config)
})

func compilationCache() (wazero.CompilationCache, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	return wazero.NewCompilationCacheWithDir(filepath.Join(dir, "yoink-browser", "pdfium"))
}

// newSandbox waits for PDFium to be compiled, and for a turn.
func newSandbox(ctx context.Context) (pdfium.Pdfium, error) {
	compiled := make(chan struct{})
	go func() {
		_, _ = sandboxes() // the call below gets the same
		close(compiled)
	}()
	select {
	case <-compiled:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	pool, err := sandboxes()
	if err != nil {
		return nil, err
	}
	return pool.GetInstanceWithContext(ctx)
}
