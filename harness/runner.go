package harness

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/recall"
	"github.com/werkbank/werkbank/harness/workspace"
)

// RunnerConfig is what a Runner works on.
type RunnerConfig struct {
	Conversation string // its id
	Log          loop.Log
	Workspace    workspace.Workspace
	Sandbox      *Sandbox
	// Agent finds the agent that the log's first event names, whenever a run starts or resumes.
	Agent  func(loop.AgentRef) (*Agent, error)
	Memory recall.Spaces
	// Join, which may be nil, puts a job into a queue. turn is closed once it may work; leave is called once, before or after that.
	Join func() (turn <-chan struct{}, leave func())
	// MaySpend, which may be nil, is asked before each model call. Its refusal ends the run.
	MaySpend func() error
	// MayRun, which may be nil, is asked before a run resumes, and before each call that has effects beyond the workspace.
	MayRun func() error
	Logger *slog.Logger // nil means slog.Default
}

// Runner is a conversation's one writer. Its runs belong to it, not to whoever sent the command.
// It is safe for concurrent use.
type Runner struct{ loop *loop.Runner }

// OpenRunner reads the log, once. If the log ends within a run, the run goes on.
func OpenRunner(config RunnerConfig) (*Runner, error) {
	inner, err := loop.Open(loop.Config{
		Conversation: config.Conversation, Log: config.Log, Files: config.Workspace,
		MaxUnpacked: config.Sandbox.maxUnpacked, Children: config.Sandbox.children, Interpreter: config.Sandbox.interpreter,
		Memory: config.Memory, Join: config.Join, MaySpend: config.MaySpend, MayRun: config.MayRun,
		Logger: cmp.Or(config.Logger, slog.Default()),
		Agent: func(ref loop.AgentRef) (*loop.Agent, error) {
			agent, err := config.Agent(ref)
			if err != nil {
				return nil, err
			}
			return agent.resolve(ref.Choice)
		},
	})
	if err != nil {
		return nil, err
	}
	return &Runner{inner}, nil
}

// Do carries out a command, and returns once its events are durable. Ignoring a repeated id is the caller's job.
func (r *Runner) Do(actor string, command loop.Command) error { return r.loop.Do(actor, command) }

// Record commits something that a person did beside the run, such as a FileChanged or a ConversationRenamed.
func (r *Runner) Record(actor string, data event.Data) error { return r.loop.Record(actor, data) }

// Stop cancels the run, if there is one, with its sub-agents and its open requests. The reason is shown.
func (r *Runner) Stop(reason string) error { return r.loop.Stop(reason) }

// Move renames a file. It replaces none.
func (r *Runner) Move(actor, from, to string) error { return r.loop.Move(actor, from, to) }

// CheckLog refuses a log that no Runner could have written.
func CheckLog(replay func(each func(event.Event)) error) error { return loop.Check(replay) }

// Busy reports whether Close would interrupt anything.
func (r *Runner) Busy() bool { return r.loop.Busy() }

// Drain lets the model calls that are under way, and the tool calls that cannot be repeated, finish. It begins no others,
// and returns once they have or ctx ends. Only Close should follow.
func (r *Runner) Drain(ctx context.Context) { r.loop.Drain(ctx) }

// Close halts the run without ending it, so that the next Runner on the log resumes it. Call it once.
func (r *Runner) Close() error { return r.loop.Close() }
