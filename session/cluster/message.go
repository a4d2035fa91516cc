package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

func nodeSubject(node string) string { return "werkbank.node." + node }

// A question or its answer is lost if a NATS server dies with it. So a question is repeated under one name,
// and its answer is remembered for longer than a repetition can be on its way.
const (
	questionHeader        = "Werkbank-Question"
	askEvery, rememberFor = time.Second, time.Minute
)

// Serve answers what other nodes Ask of this one, each in a goroutine of its own. It calls answer once for each question.
func (c *Conn) Serve(answer func(question []byte) []byte) error {
	var answers sync.Map
	_, err := c.nats.Subscribe(nodeSubject(c.Node), func(m *nats.Msg) {
		name := m.Header.Get(questionHeader)
		once, _ := answers.LoadOrStore(name, sync.OnceValues(func() ([]byte, error) {
			question, err := c.unpack(m.Header, m.Data)
			if err != nil {
				answers.Delete(name)
				return nil, err
			}
			defer time.AfterFunc(rememberFor, func() { answers.Delete(name) })
			return answer(question), nil
		}))
		go func() {
			if raw, err := once.(func() ([]byte, error))(); err == nil {
				_ = m.Respond(raw) // the asker repeats itself
			}
		}()
	})
	return err
}

// errSilent says that a node is away, and may or may not have done what it was asked.
var errSilent = errors.New("the node does not answer")

// Ask waits for a node's answer about a conversation, until ctx ends or the node is gone.
func (c *Conn) Ask(ctx context.Context, node, id string, question []byte) ([]byte, error) {
	message, err := c.pack(nodeSubject(node), id, question)
	if err != nil {
		return nil, err
	}
	message.Header.Set(questionHeader, rand.Text())
	for ctx.Err() == nil {
		try, cancel := context.WithTimeout(ctx, askEvery)
		answer, err := c.nats.RequestMsgWithContext(try, message)
		cancel()
		if err == nil {
			return answer.Data, nil
		}
		if gone, err := c.Gone(node); gone || err != nil || !c.sleep(25*time.Millisecond) {
			break
		}
	}
	return nil, errSilent
}

// Topic is what is said of one conversation as it happens. A message may be lost, but those of one node keep their order.
type Topic struct {
	conn    *Conn
	subject string
}

// News is from a conversation's owner to those who follow it.
func (c *Conn) News(id string) Topic { return Topic{c, "werkbank.news." + id} }

// Gaps is from a follower who lacks some News.
func (c *Conn) Gaps(id string) Topic { return Topic{c, "werkbank.gaps." + id} }

// Say tells the other nodes.
func (t Topic) Say(data []byte) { _ = t.conn.nats.Publish(t.subject, data) }

// Listen calls hear for what other nodes say, one message at a time.
func (t Topic) Listen(hear func(data []byte)) (stop func()) {
	subscription, _ := t.conn.nats.Subscribe(t.subject, func(m *nats.Msg) { hear(m.Data) }) // it fails only once the connection is closed
	return func() { _ = subscription.Unsubscribe() }
}

// Every calls do after each pause, or earlier at a signal from wake, until the connection is closed.
func (c *Conn) Every(pause time.Duration, wake <-chan struct{}, do func()) {
	c.workers.Go(func() {
		for {
			select {
			case <-c.ctx.Done():
				return
			case <-wake:
			case <-time.After(pause):
			}
			do()
		}
	})
}

// Signal wakes Every, by a channel that has room for one.
func Signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
