package main

import (
	"context"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A console is standard error, which messages share with the progress bar.
type console struct {
	mu  sync.Mutex
	w   io.Writer
	bar *progressbar.ProgressBar
}

func (c *console) Write(text []byte) (int, error) { return c.writeTo(c.w, text) }

// writeTo takes the bar out of the way first. It comes back at its next update.
func (c *console) writeTo(w io.Writer, text []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear() // a terminal that can't be written to fails the write below too
	}
	return w.Write(text)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(text []byte) (int, error) { return f(text) }

func isTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

func newLogger(w io.Writer, format string, quiet bool) *slog.Logger {
	level := slog.LevelInfo
	if quiet {
		level = slog.LevelError
	}
	if format != "json" {
		return slog.New(&plainHandler{w, level})
	}
	return slog.New(slog.NewJSONHandler(w, &slog.HandlerOptions{Level: level, ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
		if attr.Value.Kind() == slog.KindString {
			attr.Value = slog.StringValue(weburl.Mask(attr.Value.String()))
		}
		return attr
	}}))
}

// plainHandler writes for people. Of the attributes it shows only the page, since a message says the rest in words.
type plainHandler struct {
	w     io.Writer
	level slog.Level
}

var levelPrefixes = map[slog.Level]string{slog.LevelWarn: "warning: ", slog.LevelError: "error: "}

func (h *plainHandler) Enabled(_ context.Context, level slog.Level) bool { return level >= h.level }
func (h *plainHandler) WithAttrs([]slog.Attr) slog.Handler               { return h }
func (h *plainHandler) WithGroup(string) slog.Handler                    { return h }

func (h *plainHandler) Handle(_ context.Context, record slog.Record) error {
	prefix, page := levelPrefixes[record.Level], ""
	record.Attrs(func(attr slog.Attr) bool {
		switch attr.Key {
		case "url":
			page = attr.Value.String() + ": "
		case "hint":
			prefix = "hint: "
		}
		return true
	})
	lines := strings.Split(weburl.Mask(prefix+page+record.Message), "\n")
	for i, line := range lines {
		lines[i] = output.Printable(line)
	}
	// The indent keeps a page's text from passing as a line of ours.
	_, err := io.WriteString(h.w, strings.Join(lines, "\n  ")+"\n")
	return err
}

// hookLog is where a hook's console.log goes.
func (a *app) hookLog() io.Writer {
	return writerFunc(func(text []byte) (int, error) {
		newLogger(a.console, a.logFormat, false).Info(strings.TrimSuffix(string(text), "\n"), "source", "hook")
		return len(text), nil
	})
}
