package proxy

import (
	"errors"
	"net"
	"sync/atomic"
	"time"
)

// ErrSilent is wrapped by the error of a request that ran out of time while its proxy, one of several, sent nothing.
var ErrSilent = errors.New("it has sent nothing")

// SetTimeout says how long a request is waited for, which is as long as a proxy may stay silent.
func (p *Pool) SetTimeout(timeout time.Duration) { p.timeout.Store(int64(timeout)) }

// tunnelLimit follows the timeout, since a browser goes on waiting for a tunnel after its page has failed.
func (p *Pool) tunnelLimit() time.Duration {
	if timeout := time.Duration(p.timeout.Load()); timeout > 0 && p.HasSeveral() {
		return min(timeout, tunnelTimeout)
	}
	return tunnelTimeout
}

// watchSilence returns a func that reports whether the proxy has sent nothing, on any connection, for most of a timeout.
// Half of one is enough, since a request may start late in its page's time.
func (u *upstream) watchSilence() (isSilent func() bool) {
	began, reads := time.Now(), u.reads.Load()
	return func() bool {
		return u.pool.HasSeveral() && u.reads.Load() == reads && time.Since(began) >= u.pool.tunnelLimit()/2
	}
}

// A countedConn counts the reads that have brought something.
type countedConn struct {
	net.Conn
	reads *atomic.Int64
}

func (c *countedConn) Read(into []byte) (int, error) {
	n, err := c.Conn.Read(into)
	if n > 0 {
		c.reads.Add(1)
	}
	return n, err
}
