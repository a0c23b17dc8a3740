package mcptools

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const sessionHeader = "Mcp-Session-Id"

// lifeKey has the context that ends a request's calls.
type lifeKey struct{}

// Handler speaks the streamable HTTP transport, and leaves it to its caller to judge who may call.
// It keeps no session. It names one only to tell whose call a cancel is for, which comes in a request of its own.
func (t *Tools) Handler(maxBodySize int64) http.Handler {
	serve := mcp.NewStreamableHTTPHandler(
		func(r *http.Request) *mcp.Server {
			life, _ := r.Context().Value(lifeKey{}).(context.Context)
			return t.server(life)
		},
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, DisableLocalhostProtection: true, MaxRequestBodyBytes: maxBodySize},
	)
	running := &calls{all: map[*call]bool{}}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var message struct {
			ID     json.RawMessage
			Method string
			Params struct{ RequestID json.RawMessage }
		}
		// The SDK says what is wrong with a body.
		body, _ := io.ReadAll(io.LimitReader(r.Body, maxBodySize+1))
		_ = json.Unmarshal(body, &message)
		life, cancel := context.WithCancel(r.Context())
		defer cancel()
		switch session := r.Header.Get(sessionHeader); message.Method {
		case "initialize":
			w.Header().Set(sessionHeader, rand.Text())
		case "notifications/cancelled":
			running.cancel(session, string(message.Params.RequestID))
		default:
			defer running.add(&call{session, string(message.ID), cancel})()
		}
		r = r.WithContext(context.WithValue(r.Context(), lifeKey{}, life))
		r.Body = io.NopCloser(bytes.NewReader(body))
		serve.ServeHTTP(w, r)
	})
}

type call struct {
	session, id string
	cancel      context.CancelFunc
}

type calls struct {
	mu  sync.Mutex
	all map[*call]bool
}

func (c *calls) add(one *call) (remove func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.all[one] = true
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.all, one)
	}
}

// cancel does nothing if two clients that name no session have a call with that id.
func (c *calls) cancel(session, id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var meant []*call
	for one := range c.all {
		if one.session == session && one.id == id {
			meant = append(meant, one)
		}
	}
	if len(meant) == 1 {
		meant[0].cancel()
	}
}
