package loop

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"sync"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
)

// host is the tool.Host of one run of a tool's function.
type host struct {
	*passage
	ctx      context.Context // the run's, under which a nested call goes on once it has begun
	callable *tool.Set

	mu    sync.Mutex
	order sequencer
	calls map[string]func() (string, error) // by key
}

// Call implements tool.Host.
func (h *host) Call(ctx context.Context, key, name string, arguments any) (string, error) {
	encoded, err := text.Marshal(arguments)
	if err != nil {
		return "", err
	}
	id := h.call.ID + "/" + url.PathEscape(key)
	h.mu.Lock()
	if h.calls == nil {
		h.calls = map[string]func() (string, error){}
	}
	if h.calls[key] == nil {
		h.calls[key] = sync.OnceValues(func() (string, error) {
			return h.callOnce(ctx, event.Call{ID: id, Name: name, Arguments: string(encoded)})
		})
	}
	once := h.calls[key]
	h.mu.Unlock()
	return once()
}

// callOnce takes a nested call on from wherever the log has it, and answers with what the log then has.
// So a tool is told the same before and after a restart.
func (h *host) callOnce(wanted context.Context, asked event.Call) (string, error) {
	logged, err := h.logged(asked)
	if err == nil && logged.Outcome == nil {
		err = wanted.Err()
	}
	if err == nil && logged.Outcome == nil {
		h.mu.Lock()
		p, call := h.thread.admit(wanted, h.callable, &h.order, logged, h.budget)
		h.mu.Unlock()
		p.withinCode = h.withinCode
		if err = p.passInTurn(h.ctx, call); err == nil {
			logged, err = h.logged(asked)
		}
	}
	switch {
	case err != nil:
		return "", err
	case logged.Outcome.Error != "":
		return "", fault.New(fault.Invalid, "%s", logged.Outcome.Error)
	}
	return logged.Outcome.Output, nil
}

// logged is what the log has of a nested call, with the arguments as they are asked for: the log's are shortened.
func (h *host) logged(asked event.Call) (logged fold.Call, err error) {
	err = h.thread.locked(h.ctx, func() error {
		if known := h.thread.state.Call(asked.ID); known != nil {
			logged = *known
		}
		return nil
	})
	logged.Call, logged.Parent = asked, h.call.ID
	return logged, err
}

// abandonNested closes the nested calls that a restart has cut off, and that the tool has not asked for again.
// The caller holds the runner's mu.
func (p *passage) abandonNested() (err error) {
	t, r := p.thread, p.thread.runner
	if len(p.call.Nested) == 0 {
		return nil
	}
	for _, x := range r.state.Requests {
		if strings.HasPrefix(x.Call, p.call.ID+"/") {
			err = errors.Join(err, t.append(&event.InputAnswered{Request: x.Request, Decision: event.Cancelled}))
		}
	}
	for _, nested := range t.state.Call(p.call.ID).Unfinished() {
		err = errors.Join(err, r.abandonCall(t.run, t.state, nested))
	}
	return err
}

// Replay implements tool.Host.
func (p *passage) Replay(ctx context.Context, each func(event.Event)) error {
	r := p.thread.runner
	return p.thread.locked(ctx, func() error {
		if err := r.sync(); err != nil { // Replay would drop the rest
			return err
		}
		return r.Log.Replay(each)
	})
}

// Record implements tool.Host.
func (p *passage) Record(ctx context.Context, data ...event.Data) error {
	return p.thread.record(ctx, data...)
}
