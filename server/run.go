package server

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/client"
	"github.com/werkbank/werkbank/server/config"
	"github.com/werkbank/werkbank/session/state"
)

// addressFile, in the data folder, says where the server that holds the folder listens.
const addressFile = "address"

// runJob uses the server that is named or that holds the data folder. If there is none, it is that server for as long as the job takes.
func runJob(ctx context.Context, addr string, run config.Run, named config.Named) (int, error) {
	if run.Server == "" && addr != config.DefaultAddr && !state.Folder(run.Data).InUse() && probe(ctx, addr) == nil {
		run.Server = "http://" + reachable(addr) + run.PublicURL.Base()
	}
	server, err := findServer(run.Data, run.Server, run.Token)
	if err != nil {
		return client.ExitFailed, err
	} else if server.URL != "" {
		return run.Run(ctx, server, os.Stdout, os.Stderr)
	}
	if run.NATS != "" {
		return client.ExitFailed, errors.New("a job runs on a node of the cluster; name one with --server")
	}
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})))
	run.PublicURL, run.Retention = auth.Site{}, 0
	in, err := openInstance(ctx, run.Serve, named) // others' unfinished runs are left for the real server
	if err != nil {
		return client.ExitFailed, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return client.ExitFailed, errors.Join(err, in.close())
	}
	_ = os.Remove(filepath.Join(run.Data, addressFile)) // one that a crash has left would mislead a second command
	server = client.Server{URL: "http://" + listener.Addr().String(), Token: rand.Text()}
	if run.Wait {
		fmt.Fprintf(os.Stderr, "to answer the job's requests, sign in at %s/?token=%s\n", server.URL, server.Token)
	}
	serving, stop := context.WithCancel(context.Background())
	stopped := make(chan error, 1)
	go func() { stopped <- in.serveUntil(serving, listener, server.Token) }()
	status, err := run.Run(ctx, server, os.Stdout, os.Stderr)
	stop()
	return status, errors.Join(err, <-stopped)
}

// findServer returns one without a URL if there is none.
func findServer(data, named, token string) (server client.Server, err error) {
	switch {
	case named != "":
		server.URL = named
	case state.Folder(data).InUse():
		address, err := os.ReadFile(filepath.Join(data, addressFile))
		if err != nil {
			return server, fmt.Errorf("the data folder %s is in use by another command; for several at once, start werkbank serve on it", data)
		}
		server.URL = strings.TrimSpace(string(address))
	default:
		return server, nil
	}
	if server.Token = strings.TrimSpace(token); server.Token == "" && named == "" { // this folder's token goes to no server elsewhere
		server.Token, err = auth.ReadToken(state.Folder(data))
	}
	return server, err
}
