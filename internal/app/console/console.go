// Package console shows messages and progress to whoever runs a command.
package console

import (
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Options say what a Console shows.
type Options struct {
	// JSON writes each message as a JSON object.
	JSON bool
	// Quiet leaves out all but errors.
	Quiet bool
}

// A Console is standard error, which messages share with the progress bar. It is safe for concurrent use.
type Console struct {
	// Log masks passwords, and names flags in place of the library's options.
	Log *slog.Logger

	options Options
	mu      sync.Mutex
	w       io.Writer
	bar     *progressbar.ProgressBar
}

// New returns a Console that writes to w.
func New(w io.Writer, opts Options) *Console {
	c := &Console{options: opts, w: w}
	c.Log = slog.New(flagNamingHandler{newHandler(c.Share(w), opts)})
	return c
}

// Share returns a writer to the same terminal, which first takes the bar out of the way. The bar comes back at its next update.
func (c *Console) Share(w io.Writer) io.Writer {
	return writerFunc(func(text []byte) (int, error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.bar != nil {
			_ = c.bar.Clear() // a terminal that can't be written to fails the write below too
		}
		return w.Write(text)
	})
}

// HookLog returns where a hook's console.log goes. It is shown even with Quiet.
func (c *Console) HookLog() io.Writer {
	log := slog.New(newHandler(c.Share(c.w), Options{JSON: c.options.JSON}))
	return writerFunc(func(text []byte) (int, error) {
		log.Info(strings.TrimSuffix(string(text), "\n"), "source", "hook")
		return len(text), nil
	})
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(text []byte) (int, error) { return f(text) }

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	if wrapper, is := w.(*interruptibleWriter); is {
		w = wrapper.w
	}
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}
