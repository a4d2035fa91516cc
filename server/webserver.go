package server

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/werkbank/werkbank/server/api"
	"github.com/werkbank/werkbank/server/route"
)

// With the default drain, these stay inside the ten seconds that container engines wait before they kill.
const (
	requestGrace = 3 * time.Second
	socketGrace  = time.Second
)

// webServer is an http.Server that knows how to stop.
type webServer struct {
	server *http.Server
	unused sync.Map // of net.Conn that have carried no request yet
}

func newWebServer(handler http.Handler, jsonLimit int64) *webServer {
	web := &webServer{}
	root := route.WithJSONLimit(context.Background(), jsonLimit)
	web.server = &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return root },
		ConnState:         web.track,
		ReadHeaderTimeout: 30 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	web.server.RegisterOnShutdown(web.closeUnused)
	return web
}

// serveUntil serves until ctx ends, and then gives the requests under way a moment to finish.
func (web *webServer) serveUntil(ctx context.Context, listener net.Listener) error {
	failed := make(chan error, 1)
	go func() { failed <- web.server.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), requestGrace)
	defer cancel()
	if web.server.Shutdown(grace) != nil {
		_ = web.server.Close() // its error would be the listener's, which is closed already
	}
	return err
}

// awaitSockets gives the sockets a moment to say that the server is going away.
func awaitSockets(sockets *api.Sockets) {
	closed := make(chan struct{})
	go func() {
		sockets.Wait()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(socketGrace):
	}
}

func (web *webServer) track(conn net.Conn, state http.ConnState) {
	if state == http.StateNew {
		web.unused.Store(conn, nil)
	} else {
		web.unused.Delete(conn)
	}
}

// closeUnused closes the spare connections that browsers open, for which Shutdown would wait five seconds.
func (web *webServer) closeUnused() {
	for conn := range web.unused.Range {
		_ = conn.(net.Conn).Close()
	}
}
