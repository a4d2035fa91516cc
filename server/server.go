// Package server owns the program: its command line, and the wiring of
// conversations, models, sign-in, the API and the pages into one HTTP server.
package server

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/werkbank/werkbank/server/config"
)

// Main runs the command line args, which leave out the program's name, and returns the
// exit status: 0, 1 for a failure, 2 for wrong usage, or another that docs/jobs.md lists.
// It takes over SIGINT, SIGTERM and slog's default logger.
func Main(args []string) int {
	line, err := config.Parse(args)
	if err != nil {
		fmt.Fprintf(os.Stderr, "werkbank: %v\nRun werkbank serve --help for the flags.\n", err)
		return 2
	}
	options := &slog.HandlerOptions{Level: line.Serve.LogLevel}
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, options)))
	if line.Serve.LogFormat == "json" {
		slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, options)))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	status := 0
	switch line.Command {
	case "run <agent>":
		status, err = runJob(ctx, line.Addr, line.Run, line.Named)
	case "serve":
		err = serve(ctx, line.Addr, line.Serve, line.Named)
	case "agent clone <name> <dir>":
		err = cloneAgent(line.Agent.Clone, line.Named)
	case "sync <library> <dir>":
		err = syncLibrary(ctx, line.Sync)
	case "backup <archive>":
		err = backUp(ctx, line.Backup)
	case "restore <archive>":
		err = restore(line.Restore)
	case "check":
		err = verify(line.Check.Data)
	case "move":
		err = move(line.Move)
	case "version":
		printVersion()
	case "health":
		if err = probe(ctx, line.Addr); err == nil {
			fmt.Println("ok")
		}
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "werkbank: %v\n", err)
		return max(status, 1)
	}
	return status
}
