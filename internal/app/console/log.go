package console

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"strings"

	"github.com/yoink-browser/yoink/internal/app/flagnames"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// ErrReported fails a run for something that has been logged already.
var ErrReported = errors.New("failed")

func newHandler(w io.Writer, opts Options) slog.Handler {
	level := slog.LevelInfo
	if opts.Quiet {
		level = slog.LevelError
	}
	if !opts.JSON {
		return &plainHandler{w, level}
	}
	return slog.NewJSONHandler(w, &slog.HandlerOptions{Level: level, ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
		if attr.Value.Kind() == slog.KindString {
			attr.Value = slog.StringValue(weburl.Mask(attr.Value.String()))
		}
		return attr
	}})
}

type flagNamingHandler struct{ slog.Handler }

func (h flagNamingHandler) Handle(ctx context.Context, record slog.Record) error {
	record.Message = flagnames.Translate(record.Message)
	return h.Handler.Handle(ctx, record)
}

func (h flagNamingHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return flagNamingHandler{h.Handler.WithAttrs(attrs)}
}

func (h flagNamingHandler) WithGroup(name string) slog.Handler {
	return flagNamingHandler{h.Handler.WithGroup(name)}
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
