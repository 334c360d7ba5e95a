package store

import (
	"errors"
	"net"
	"sync/atomic"
	"time"
)

// longestSilence is how long PostgreSQL may take over an answer, a wait for a lock included.
const longestSilence = 10 * time.Second

var errSilent = errors.New("the database has not answered for " + longestSilence.String())

// impatientConn ends a connection to a server that is frozen or cut off, which would otherwise be waited for without end.
// It leaves the deadlines to pgx, which cancels by them.
type impatientConn struct {
	net.Conn
	hasGivenUp atomic.Bool
}

func (c *impatientConn) Read(data []byte) (int, error)  { return c.bounded(c.Conn.Read, data) }
func (c *impatientConn) Write(data []byte) (int, error) { return c.bounded(c.Conn.Write, data) }

func (c *impatientConn) bounded(transfer func([]byte) (int, error), data []byte) (int, error) {
	timer := time.AfterFunc(longestSilence, func() {
		c.hasGivenUp.Store(true)
		c.Close()
	})
	defer timer.Stop()
	n, err := transfer(data)
	if err != nil && c.hasGivenUp.Load() {
		err = errSilent
	}
	return n, err
}
