package mcptools

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const mostLineBytes = 2 << 20

// Run serves one client, until it closes in or ctx ends.
func (t *Tools) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	answers := &sharedOutput{out: out}
	messages, passed := io.Pipe()
	go func() { passed.CloseWithError(passMessages(in, passed, answers)) }()
	return t.server(ctx).Run(ctx, &mcp.IOTransport{Reader: messages, Writer: answers})
}

// A sharedOutput takes one line in each Write.
type sharedOutput struct {
	mu  sync.Mutex
	out io.Writer
}

func (s *sharedOutput) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.out.Write(line)
}

func (*sharedOutput) Close() error { return nil }

// passMessages answers each line that is no message by itself, since the SDK would end the session there.
func passMessages(in io.Reader, passed, answers io.Writer) error {
	for lines := bufio.NewReaderSize(in, mostLineBytes); ; {
		line, readErr := lines.ReadSlice('\n')
		for errors.Is(readErr, bufio.ErrBufferFull) {
			line = []byte("a line past the limit")
			_, readErr = lines.ReadSlice('\n')
		}
		var err error
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		if refusal := refusalOf(line); refusal == nil {
			_, err = fmt.Fprintf(passed, "%s\n", line)
		} else if len(line) > 0 {
			_, err = answers.Write(refusal)
		}
		if err := cmp.Or(err, readErr); err != nil {
			return err
		}
	}
}

// refusalOf returns nil for a message.
func refusalOf(line []byte) []byte {
	failure := jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: fmt.Sprintf("the line is not JSON of up to %d MiB", mostLineBytes>>20)}
	var sender struct {
		ID any `json:"id"`
	}
	if json.Valid(line) {
		if _, err := jsonrpc.DecodeMessage(line); err == nil {
			return nil
		}
		failure = jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "the line is not one JSON-RPC 2.0 message"}
		_ = json.Unmarshal(line, &sender) // without one, the id is null
	}
	encoded, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": sender.ID, "error": failure}) // plain data
	return append(encoded, '\n')
}
