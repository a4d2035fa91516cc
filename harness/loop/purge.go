package loop

import (
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/purge"
	"github.com/werkbank/werkbank/harness/sandbox"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Purge commits, in one piece, the tombstones of some files and the blanking of what tools have read from them.
// A run that has seen any of that goes on from the blanked log, as it would after a restart.
func (r *Runner) Purge(actor string, files []workspace.FileHistory) error {
	var ids []uint64
	versions := map[event.Source]bool{}
	for _, file := range files {
		ids = append(ids, file.ID)
		for _, version := range file.Versions {
			versions[event.Source{Path: version.Path, Hash: version.Hash}] = true
		}
	}
	r.reader.AbortVersions(versions)
	return r.purge(actor, purge.NewTrace(ids))
}

// Forget is Purge for the files that a library has had at some paths.
func (r *Runner) Forget(paths []string) error { return r.purge("", purge.NewForeignTrace(paths)) }

func (r *Runner) purge(actor string, trace *purge.Trace) error {
	return r.exclusively(func() error {
		if err := r.sync(); err != nil { // Replay would drop the rest
			return err
		}
		if err := r.Log.Replay(trace.Apply); err != nil {
			return err
		}
		if events := trace.Events(); len(events) > 0 { // or else somebody was quicker
			if err := r.commit(origin{actor: actor}, events...); err != nil {
				return err
			}
		}
		if !trace.InContext() && !trace.InUse() && !trace.InCode() {
			return nil
		}
		return r.forget(trace.InCode())
	})
}

// forget drops all that is in memory of what has been blanked. The caller holds mu.
func (r *Runner) forget(scopes bool) error {
	halted := r.interrupt()
	if scopes {
		r.Interpreter.Drop(sandbox.Scope{Conversation: r.Conversation})
	}
	if err := r.sync(); err != nil {
		return err
	}
	if err := r.refold(); err != nil {
		return err
	}
	if halted != nil {
		r.start(halted.agent)
	}
	return nil
}

// refold makes the state anew from the log, all of which must be synced. The caller holds mu.
func (r *Runner) refold() error {
	state, err := fold.Load(r.Log.Replay)
	if err != nil {
		r.breakOff(err)
		return err
	}
	r.state = state
	return nil
}
