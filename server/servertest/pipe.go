package servertest

import (
	"net"
	"net/http"
	"sync"
	"testing"
)

// ServeInMemory serves handler until the test ends. The connections that dial makes have no buffer.
func ServeInMemory(t testing.TB, handler http.Handler) (dial func() net.Conn) {
	pipes := &listener{conns: make(chan net.Conn), closed: make(chan struct{})}
	server := &http.Server{Handler: handler}
	go func() { _ = server.Serve(pipes) }() // it ends with ErrServerClosed
	t.Cleanup(func() { server.Close() })
	return func() net.Conn {
		near, far := net.Pipe()
		pipes.conns <- far
		return near
	}
}

type listener struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (*listener) Addr() net.Addr { return &net.TCPAddr{} }
