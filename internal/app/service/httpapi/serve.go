package httpapi

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/yoink-browser/yoink/internal/app/usage"
)

// drainTimeout fits in the 30 seconds that Kubernetes and the compose file allow.
const drainTimeout = 25 * time.Second

// Listen refuses any address but loopback if there is no token.
func Listen(address, token string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, usage.Errorf("--listen %q is not an address such as 127.0.0.1:3002: %w", address, err)
	}
	if token == "" && !resolved.IP.IsLoopback() {
		return nil, usage.Errorf("other machines can reach --listen %s, so it needs --token or YOINK_TOKEN", address)
	}
	return net.Listen("tcp", resolved.String())
}

// Serve answers until ctx ends. Then it takes no new request, and gives those in hand some time to finish.
func (a API) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler: a.Handler(), ErrorLog: slog.NewLogLogger(a.Log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: transferTimeout, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	a.Log.Info("stopping: the requests in hand get " + drainTimeout.String() + " to finish, and jobs go on at the next start")
	draining, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	if err := server.Shutdown(draining); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	a.Log.Warn("cutting off the requests that have not finished")
	return server.Close()
}
