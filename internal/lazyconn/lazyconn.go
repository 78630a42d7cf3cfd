// Package lazyconn makes a connection's deadlines cheap to move. net/http moves them eight
// times for each request, and every move of a real one is a change to the runtime's timers.
//
// A real deadline is here only ever brought forward, and only for a read or write that is under
// way. If it then passes before the wanted one, it is set again and the call goes on.
package lazyconn

import (
	"errors"
	"net"
	"os"
	"sync"
	"time"
)

// Listen is net.Listen for TCP.
func Listen(address string) (net.Listener, error) {
	inner, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	return listener{inner.(*net.TCPListener)}, nil
}

type listener struct{ *net.TCPListener }

func (l listener) Accept() (net.Conn, error) {
	socket, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	return &conn{Conn: socket, read: deadline{set: socket.SetReadDeadline}, write: deadline{set: socket.SetWriteDeadline}}, nil
}

type conn struct {
	net.Conn
	read, write deadline
}

func (c *conn) Read(p []byte) (int, error) {
	for c.read.begin() {
		if n, err := c.Conn.Read(p); !c.read.endedEarly(err) {
			return n, err
		}
	}
	return 0, os.ErrDeadlineExceeded
}

func (c *conn) Write(p []byte) (written int, _ error) {
	for c.write.begin() {
		n, err := c.Conn.Write(p[written:])
		if written += n; !c.write.endedEarly(err) {
			return written, err
		}
	}
	return written, os.ErrDeadlineExceeded
}

// CloseWrite lets net/http end a connection without cutting off its last reply.
func (c *conn) CloseWrite() error { return c.Conn.(*net.TCPConn).CloseWrite() }

func (c *conn) SetReadDeadline(t time.Time) error  { return c.read.want(t) }
func (c *conn) SetWriteDeadline(t time.Time) error { return c.write.want(t) }
func (c *conn) SetDeadline(t time.Time) error      { return errors.Join(c.read.want(t), c.write.want(t)) }

// deadline is that of one direction. A zero time is none.
type deadline struct {
	set func(time.Time) error

	mu             sync.Mutex
	wanted, actual time.Time
	calls          int // under way
}

// longAgo tells, without a look at the clock, the deadline by which net/http calls off a read.
var longAgo = time.Now()

func (d *deadline) want(t time.Time) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.wanted = t; d.calls == 0 {
		return nil
	}
	return d.bringForward()
}

// begin tells whether a call may go ahead.
func (d *deadline) begin() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.wanted.IsZero() && d.wanted.Before(longAgo) {
		return false
	}
	d.calls++
	_ = d.bringForward() // a closed connection fails the call too
	return true
}

func (d *deadline) bringForward() error {
	if d.wanted.IsZero() || !d.actual.IsZero() && !d.wanted.Before(d.actual) {
		return nil
	}
	d.actual = d.wanted
	return d.set(d.actual)
}

// endedEarly ends a call, and tells whether it timed out before the wanted deadline.
func (d *deadline) endedEarly(err error) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.calls--
	if err == nil || !errors.Is(err, os.ErrDeadlineExceeded) || !d.wanted.IsZero() && !time.Now().Before(d.wanted) {
		return false
	}
	d.actual = d.wanted
	return d.set(d.actual) == nil
}
