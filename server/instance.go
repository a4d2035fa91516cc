package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/server/api"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/config"
	"github.com/werkbank/werkbank/server/telemetry"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/agents"
	"github.com/werkbank/werkbank/session/people"
	"github.com/werkbank/werkbank/session/state"
)

// instance is a data folder that this process holds, and what works on it.
type instance struct {
	settings config.Serve
	programs document.Programs
	models   *config.Models
	agents   *agents.Store
	store    *session.Store
	people   *people.Directory
	metrics  *telemetry.Metrics
	traces   *telemetry.Traces

	// These are set once it serves. stopping ends after the drain.
	signIn   *auth.SignIn
	stopping context.Context
	draining atomic.Bool
	sockets  api.Sockets
}

func openInstance(ctx context.Context, settings config.Serve, named config.Named) (*instance, error) {
	var err error
	in := &instance{settings: settings, metrics: telemetry.NewMetrics()}
	if in.traces, err = telemetry.NewTraces(ctx, settings.OTLPEndpoint, version()); err != nil {
		return nil, err
	}
	if in.programs, err = settings.Programs(); err != nil {
		return nil, err
	}
	in.store, err = session.Open(session.Config{
		Dir: settings.Data, NATS: settings.NATS, NATSReplicas: settings.NATSReplicas, Programs: in.programs,
		Limits: settings.StoreLimits(), Sandbox: settings.SandboxLimits(), Observe: in.observe,
		Agent:     func(ref loop.AgentRef) (*harness.Agent, error) { return in.agents.Resolve(ref) },
		Allowance: func(owner string) (people.Allowance, error) { return in.people.Allowance(owner) },
	})
	if _, explained := errors.AsType[*fault.Error](err); explained {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("cannot open the data folder; fix it, or choose another with --data: %w", err)
	}
	in.people = people.New(in.store.Records(), in.store.StopDisabled)
	in.models, err = config.OpenModels(ctx, config.ModelSources{
		Saved: in.store.ServerFiles(), Flags: settings.DefaultModel(), Getenv: os.Getenv, Named: named,
		IdleTimeout: settings.ModelIdleTimeout, RetryFor: settings.ModelRetryFor,
	})
	if err == nil {
		in.agents, err = openAgents(settings, named, in.models, in.store.ServerFiles())
	}
	if err != nil {
		return nil, errors.Join(err, in.store.Close())
	}
	return in, nil
}

func (in *instance) observe(conversation state.Summary, events []event.Event) {
	in.people.Observe(conversation, events)
	in.metrics.Observe(conversation, events)
	in.traces.Observe(conversation, events)
}

// close halts the runs, and tells every socket to go.
func (in *instance) close() error {
	defer in.traces.Close()
	defer in.agents.Close()
	return in.store.Close()
}

// serveUntil serves until ctx ends, drains, and then closes the instance.
func (in *instance) serveUntil(ctx context.Context, listener net.Listener, token string) error {
	s := in.settings
	name := s.Data
	if s.NATS != "" {
		name = "cluster" // so that all nodes know one cookie
	}
	in.signIn = auth.NewSignIn(auth.Config{Token: token, Instance: name, Site: s.PublicURL, Proxies: s.TrustedProxies, People: in.people})
	stopping, stop := context.WithCancel(context.Background())
	in.stopping = stopping
	context.AfterFunc(ctx, func() {
		defer stop()
		slog.Info("shutting down; unfinished runs resume at the next start")
		in.draining.Store(true)
		drain, cancel := context.WithTimeout(stopping, s.DrainTimeout)
		defer cancel()
		in.store.Drain(drain)
	})
	web := newWebServer(in.handler(), s.JSONLimit())
	in.metrics.Gauge("open_sockets", func() int { return int(in.sockets.Open.Load()) })
	in.metrics.Gauge("live_conversations", func() int { live, _ := in.store.Load(); return live })
	in.metrics.Gauge("queued_jobs", func() int { _, queued := in.store.Load(); return queued })
	var chores sync.WaitGroup
	chores.Go(in.keepHouse)
	err := web.serveUntil(stopping, listener)
	stop()
	err = errors.Join(err, in.close())
	chores.Wait()
	awaitSockets(&in.sockets)
	return err
}

// keepHouse closes the connections whose credentials have expired and stops disabled people's work, each minute.
// Each hour it removes what has expired.
func (in *instance) keepHouse() {
	for minute := 0; in.stopping.Err() == nil; minute++ {
		in.signIn.Recheck()
		if minute%60 == 0 {
			in.removeExpired()
		}
		if err := in.people.StopDisabled(); err != nil && in.stopping.Err() == nil {
			slog.Error("cannot stop all work of disabled people", "error", err)
		}
		select {
		case <-in.stopping.Done():
		case <-time.After(time.Minute):
		}
	}
}

func (in *instance) removeExpired() {
	err := in.people.Sweep()
	if retention := time.Duration(in.settings.Retention); retention > 0 {
		deleted, failure := in.store.DeleteIdleSince(time.Now().Add(-retention))
		err = errors.Join(err, failure)
		if deleted > 0 {
			in.people.Record(people.Entry{Action: "retention", Detail: fmt.Sprintf("deleted conversations: %d", deleted)})
		}
	}
	if err != nil && in.stopping.Err() == nil {
		slog.Error("cannot remove all that has expired", "error", err)
	}
}
