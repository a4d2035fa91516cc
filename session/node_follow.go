package session

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/session/cluster"
	"github.com/werkbank/werkbank/session/logfile"
)

// news is what an owner tells the nodes that have subscribers: how far the log has come, and a delta that has followed.
// Events themselves come from the log, so lost news only delays them.
type news struct {
	After uint64       `json:"after"`
	Delta *event.Delta `json:"delta,omitempty"`
}

const runesPerNews = 64 << 10

// relay passes an owner's feed on. When a follower reports a gap, it begins again with the texts under way.
func (r *replica) relay(file *logfile.File) (stop func()) {
	ctx, end := context.WithCancel(context.Background())
	gap := make(chan struct{}, 1)
	stopListening := r.node.conn.Gaps(r.id).Listen(func([]byte) { cluster.Signal(gap) })
	after := r.feed.lastSeq()
	go func() {
		defer stopListening()
		for ctx.Err() == nil {
			round, again := context.WithCancel(ctx)
			go func() {
				defer again()
				select {
				case <-gap:
				case <-round.Done():
				}
			}()
			after = r.tell(round, file, after)
			<-round.Done()
			again()
		}
	}()
	return end
}

func (r *replica) tell(ctx context.Context, file *logfile.File, after uint64) uint64 {
	subscriber := r.feed.subscribe(after, file.Events)
	defer subscriber.close()
	say := func(delta *event.Delta) {
		r.node.conn.News(r.id).Say(text.JSON(news{after, delta}))
	}
	for say(nil); ctx.Err() == nil; {
		frames, err := subscriber.next(ctx)
		if err != nil {
			break
		}
		for i, frame := range frames {
			switch {
			case frame.Event != nil:
				after = frame.Event.Seq
				if i == len(frames)-1 {
					say(nil)
				}
			case len(frame.Delta.Text) <= runesPerNews:
				say(frame.Delta)
			default:
				part := *frame.Delta
				for runes := range slices.Chunk([]rune(part.Text), runesPerNews) {
					part.Text = string(runes)
					say(&part)
					part.Offset += len(runes)
				}
			}
		}
	}
	return after
}

// follower feeds a conversation's subscribers on a node that is not its owner.
type follower struct {
	mu            sync.Mutex
	watchers      int
	stopListening func()

	watched, polling, asking atomic.Bool
}

func (r *replica) watch() (stop func()) {
	f := &r.follower
	f.mu.Lock()
	defer f.mu.Unlock()
	f.watchers++
	if f.watchers == 1 {
		f.stopListening = r.node.conn.News(r.id).Listen(r.hear)
		f.watched.Store(true)
		r.node.conn.Gaps(r.id).Say(nil)
		r.poll()
	}
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.watchers--
		if f.watchers == 0 {
			f.watched.Store(false)
			f.stopListening()
		}
	}
}

// gapPause keeps a follower who lags from making the owner repeat itself all the time.
const gapPause = 100 * time.Millisecond

func (r *replica) hear(raw []byte) {
	var heard news
	if r.leads.Load() || json.Unmarshal(raw, &heard) != nil {
		return
	}
	if heard.After > r.feed.lastSeq() {
		r.advance(heard.After)
	}
	if f := &r.follower; heard.Delta != nil && !r.feed.relay(heard.After, *heard.Delta) && !f.asking.Swap(true) {
		time.AfterFunc(gapPause, func() { f.asking.Store(false); r.node.conn.Gaps(r.id).Say(nil) })
	}
}

func (r *replica) advance(through uint64) {
	r.settleFor(r.store.with(r.id, func(l *live, file *logfile.File) error { return l.publishThrough(file, through) }))
}

// settleFor tries again while NATS is away. Any other failure ends the subscriptions, which would otherwise wait for ever.
func (r *replica) settleFor(err error) {
	if errors.Is(err, cluster.ErrUnavailable) {
		r.poll()
	} else if err != nil {
		r.feed.end(err)
	}
}

// pollPause leaves the news that is on its way the time to come first, with its deltas.
const pollPause = time.Second

// poll makes up for news that may have been lost. It does not block.
func (r *replica) poll() {
	if r.leads.Load() || !r.follower.watched.Load() || r.follower.polling.Swap(true) {
		return
	}
	time.AfterFunc(pollPause, func() {
		r.follower.polling.Store(false)
		summary, err := r.store.summary(r.id)
		r.settleFor(err)
		if summary.LastSeq > r.feed.lastSeq() {
			time.AfterFunc(pollPause, func() { r.advance(summary.LastSeq) })
		}
	})
}

// publishThrough passes on the events that another node has committed.
func (l *live) publishThrough(file *logfile.File, through uint64) error {
	for last := l.feed.lastSeq(); last < through; last = l.feed.lastSeq() {
		events, err := file.Events(last)
		if err != nil || len(events) == 0 {
			return err
		}
		l.feed.publish(events[:min(uint64(len(events)), through-last)])
	}
	return nil
}
