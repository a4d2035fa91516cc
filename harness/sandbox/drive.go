package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/text"
)

// patience is how much waiting a cell does before it lends its room to other
// work. Lending it for every quick call would let in more than can run.
const patience = 50 * time.Millisecond

// driver takes one cell through its turns. The child computes only between a
// message from here and its own pause, which is how its time and room are known.
type driver struct {
	process  *child.Child
	limits   Limits
	calls    *calls
	meter    *meter
	output   strings.Builder
	waited   time.Duration // since the room was last lent
	answered int           // calls whose results the child has been sent
	overran  atomic.Bool
}

func drive(ctx context.Context, process *child.Child, limits Limits, cell Cell) Outcome {
	d := &driver{process: process, limits: limits, calls: newCalls(ctx, cell, limits)}
	defer d.calls.close()
	// The child interrupts itself at the limit, which keeps the scope. This is for
	// native loops, which it cannot interrupt.
	d.meter = newMeter(limits.CPU+min(limits.CPU, time.Second), process.CPUTime, func() {
		d.overran.Store(true)
		process.Kill()
	})
	failure, err := d.run(ctx, cell)
	if err != nil {
		failure = d.explain(err)
	}
	return Outcome{Output: strings.TrimSuffix(d.output.String(), "\n"), Error: failure, Lost: err != nil || d.overran.Load()}
}

func (d *driver) run(ctx context.Context, cell Cell) (failure string, err error) {
	if int64(len(cell.Code)) > d.calls.largest {
		return fmt.Sprintf("The code is larger than the limit of %s. Put the data in a file and read it with a tool.",
			text.Size(d.calls.largest)), nil
	}
	begin, err := json.Marshal(beginMessage{
		Tools: cell.Tools, Exact: cell.Exact, CPU: d.limits.CPU, Calls: d.limits.Calls, Memory: d.limits.Memory,
	})
	if err != nil {
		return "", err
	}
	err = d.process.Send(tagBegin, begin, []byte{'\n'}, []byte(cell.Code))
	for err == nil {
		var pause pauseMessage
		if pause, err = d.turn(); err != nil || pause.Over {
			return pause.Error, err
		}
		err = d.wake(ctx, pause.Timer)
	}
	return "", err
}

// turn reads what the child says until it stops computing.
func (d *driver) turn() (pause pauseMessage, err error) {
	d.meter.Start()
	defer d.meter.Stop()
	for {
		tag, body, err := d.process.Receive()
		if err != nil {
			return pause, err
		}
		switch {
		case tag == tagOutput && d.output.Len()+len(body) <= 2*maxOutput:
			d.output.Write(body)
		case tag == tagCall:
			err = d.calls.add(body)
		case tag == tagPause:
			err = json.Unmarshal(body, &pause)
			return pause, err
		default:
			err = fmt.Errorf("unexpected message %q", tag)
		}
		if err != nil {
			return pause, err
		}
	}
}

// wake waits for a call's result or for the child's next timer, and tells the child.
func (d *driver) wake(ctx context.Context, timer time.Duration) error {
	var due <-chan time.Time
	if timer > 0 {
		due = time.After(timer)
	} else if awaiting := d.calls.cell.Awaiting; awaiting != nil {
		awaiting(d.calls.made - d.answered)
		defer awaiting(0)
	}
	began, lend, lent := time.Now(), time.After(patience-d.waited), false
	var next *result
	for woken := false; !woken; {
		select {
		case <-lend:
			d.process.Wait()
			lent = true
		case <-d.process.Done():
			return d.process.Err()
		case <-due:
			woken = true
		case next = <-d.calls.results:
			defer close(next.written)
			d.answered++
			woken = true
		}
	}
	d.waited += time.Since(began)
	if lent {
		d.waited = 0
		if err := d.process.Resume(ctx, nil); err != nil {
			return err
		}
	}
	if next == nil {
		return d.process.Send(tagTimer)
	}
	return d.process.Send(next.tag, callNumber(next.number), next.body)
}

func (d *driver) explain(err error) string {
	switch {
	case d.overran.Load():
		return cpuLimit(d.limits.CPU)
	case errors.Is(err, child.ErrMemory):
		return fmt.Sprintf("The cell hit the memory limit of %s, which counts the variables of earlier cells too. "+
			"Work through the data in pieces, and keep only what you need of each.", text.Size(d.limits.Memory))
	case errors.Is(err, child.ErrStack):
		return fmt.Sprintf("The cell hit the stack limit (an eighth of the memory limit of %s): its data or calls are nested too deeply. "+
			"Flatten them, or use a loop.", text.Size(d.limits.Memory))
	case errors.Is(err, child.ErrKilled):
		return "The interpreter was stopped from outside while the cell ran. Check what its calls have done before you run it again."
	}
	return fmt.Sprintf("The interpreter failed: %v. Try writing the code another way.", err)
}
