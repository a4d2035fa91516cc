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
func (n *node) relay(l *live, file *logfile.File) (stop func()) {
	ctx, end := context.WithCancel(context.Background())
	gap := make(chan struct{}, 1)
	deaf := n.conn.Gaps(l.id).Listen(func([]byte) { cluster.Signal(gap) })
	after := l.feed.Last()
	go func() {
		defer deaf()
		for ctx.Err() == nil {
			round, again := context.WithCancel(ctx)
			go func() {
				defer again()
				select {
				case <-gap:
				case <-round.Done():
				}
			}()
			after = n.tell(round, l, file, after)
			<-round.Done()
			again()
		}
	}()
	return end
}

func (n *node) tell(ctx context.Context, l *live, file *logfile.File, after uint64) uint64 {
	subscriber := l.feed.Subscribe(after, file.Events)
	defer subscriber.Close()
	say := func(delta *event.Delta) {
		raw, _ := json.Marshal(news{after, delta}) // strings and numbers encode
		n.conn.News(l.id).Say(raw)
	}
	for say(nil); ctx.Err() == nil; {
		frames, err := subscriber.Next(ctx)
		if err != nil {
			break
		}
		for i, frame := range frames {
			switch {
			case frame.Event != nil:
				if after = frame.Event.Seq; i == len(frames)-1 {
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
	mu       sync.Mutex
	watchers int
	deaf     func()

	watched, polling, asking atomic.Bool
}

func (n *node) watch(l *live) (stop func()) {
	f := &l.replica.follower
	f.mu.Lock()
	defer f.mu.Unlock()
	f.watchers++
	if f.watchers == 1 {
		f.deaf = n.conn.News(l.id).Listen(func(raw []byte) { n.hear(l, raw) })
		f.watched.Store(true)
		n.conn.Gaps(l.id).Say(nil)
		n.poll(l.id)
	}
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.watchers--
		if f.watchers == 0 {
			f.watched.Store(false)
			f.deaf()
		}
	}
}

// gapPause keeps a follower who lags from making the owner repeat itself all the time.
const gapPause = 100 * time.Millisecond

func (n *node) hear(l *live, raw []byte) {
	var heard news
	if l.leads.Load() || json.Unmarshal(raw, &heard) != nil {
		return
	}
	if heard.After > l.feed.Last() {
		n.advance(l, heard.After)
	}
	if f := &l.replica.follower; heard.Delta != nil && !l.feed.Relay(heard.After, *heard.Delta) && !f.asking.Swap(true) {
		time.AfterFunc(gapPause, func() { f.asking.Store(false); n.conn.Gaps(l.id).Say(nil) })
	}
}

func (n *node) advance(l *live, through uint64) {
	n.settleFor(l, n.store.with(l.id, func(l *live, file *logfile.File) error { return l.publishThrough(file, through) }))
}

// settleFor tries again while NATS is away. Any other failure ends the subscriptions, which would otherwise wait for ever.
func (n *node) settleFor(l *live, err error) {
	if errors.Is(err, cluster.ErrUnavailable) {
		n.poll(l.id)
	} else if err != nil {
		l.feed.End(err)
	}
}

// pollPause leaves the news that is on its way the time to come first, with its deltas.
const pollPause = time.Second

// poll makes up for news that may have been lost. It does not block.
func (n *node) poll(id string) {
	l := n.store.liveOf(id)
	if l == nil || l.leads.Load() || !l.replica.follower.watched.Load() || l.replica.follower.polling.Swap(true) {
		return
	}
	time.AfterFunc(pollPause, func() {
		l.replica.follower.polling.Store(false)
		summary, err := (&Conversation{store: n.store, id: id}).Summary()
		n.settleFor(l, err)
		if summary.LastSeq > l.feed.Last() {
			time.AfterFunc(pollPause, func() { n.advance(l, summary.LastSeq) })
		}
	})
}

// publishThrough passes on the events that another node has committed.
func (l *live) publishThrough(file *logfile.File, through uint64) error {
	for last := l.feed.Last(); last < through; last = l.feed.Last() {
		events, err := file.Events(last)
		if err != nil || len(events) == 0 {
			return err
		}
		l.feed.Publish(events[:min(uint64(len(events)), through-last)])
	}
	return nil
}
