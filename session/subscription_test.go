package session

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
)

func TestWhoeverJoinsSeesEveryEventOnceAndTheWholeText(t *testing.T) {
	conformsInTime(t, func(t *testing.T) {
		c := create(t, openStore(t, t.TempDir(), StoreLimits{}))
		startTour(t, c)
		var joiners sync.WaitGroup
		defer joiners.Wait()
		for joiner := range 12 {
			time.Sleep(130 * time.Millisecond)
			subscription := subscribe(t, c, 0)
			joiners.Go(func() {
				var seq uint64
				var text []rune
				streamed := 0
				for finished := false; !finished; time.Sleep(time.Duration(joiner) * 17 * time.Millisecond) {
					frames, err := subscription.Next(t.Context())
					if err != nil {
						t.Error(err)
						return
					}
					for _, frame := range frames {
						if frame.Delta != nil {
							text = append(text[:frame.Delta.Offset], []rune(frame.Delta.Text)...)
							continue
						}
						seq++
						wantEqual(t, frame.Event.Seq, seq)
						if message, is := frame.Event.Data.(*event.AssistantMessage); is && text != nil {
							wantEqual(t, string(text), message.Text)
							text, streamed = nil, streamed+1
						}
						finished = frame.Event.Type() == "run.finished"
					}
				}
				if streamed == 0 {
					t.Errorf("joiner %d saw no deltas", joiner)
				}
			})
		}
	})
}

func TestAStalledSubscriberCatchesUpFromTheLog(t *testing.T) {
	conforms(t, func(t *testing.T) {
		c := create(t, openStore(t, t.TempDir(), StoreLimits{}))
		stalled := subscribe(t, c, 1)
		const events = 700 // more than a queue and a page hold
		for n := range events {
			must(t, c.Do(loop.Command{Type: "send", ID: fmt.Sprint(n), Text: "x"}))
		}
		for seq := uint64(1); seq < events; {
			for _, frame := range ok(stalled.Next(t.Context()))(t) {
				if frame.Event != nil {
					seq++
					wantEqual(t, frame.Event.Seq, seq)
				}
			}
		}
	})
}

func TestSubscribingPastTheEndIsRefused(t *testing.T) {
	conforms(t, func(t *testing.T) {
		_, err := create(t, openStore(t, t.TempDir(), StoreLimits{})).Subscribe(2)
		wantCode(t, err, fault.Invalid)
	})
}
