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

	"github.com/werkbank/werkbank/server/auth"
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
		return exitFailed, err
	} else if server.url != "" {
		return remoteJob{run.JobRequest, server}.run(ctx)
	}
	if run.NATS != "" {
		return exitFailed, errors.New("a job runs on a node of the cluster; name one with --server")
	}
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})))
	run.PublicURL, run.Retention = auth.Site{}, 0
	in, err := openInstance(ctx, run.Serve, named) // others' unfinished runs are left for the real server
	if err != nil {
		return exitFailed, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return exitFailed, errors.Join(err, in.close())
	}
	_ = os.Remove(filepath.Join(run.Data, addressFile)) // one that a crash has left would mislead a second command
	server = client{url: "http://" + listener.Addr().String(), token: rand.Text()}
	if run.Wait {
		fmt.Fprintf(os.Stderr, "to answer the job's requests, sign in at %s/?token=%s\n", server.url, server.token)
	}
	serving, stop := context.WithCancel(context.Background())
	stopped := make(chan error, 1)
	go func() { stopped <- in.serveUntil(serving, listener, server.token) }()
	status, err := remoteJob{run.JobRequest, server}.run(ctx)
	stop()
	return status, errors.Join(err, <-stopped)
}
