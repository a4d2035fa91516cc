package cluster

import (
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const ownerHeader, deletedHeader = "Werkbank-Owner", "Werkbank-Deleted"

func logSubject(id string) string { return "werkbank.log." + id }

// End describes the last message of a conversation's log. Its Position is 0 if there is none.
type End struct {
	Position uint64
	Owner    string // the node that wrote it; empty until one has taken the conversation
	Deleted  bool   // and Erase may not have finished
}

// End returns the end of a log.
func (c *Conn) End(id string) (End, error) {
	message, err := c.last(c.logs, logSubject(id))
	if message == nil {
		return End{}, err
	}
	return End{message.Sequence, message.Header.Get(ownerHeader), message.Header.Get(deletedHeader) != ""}, nil
}

// Next returns the commit that follows a position, and its own, which is 0 if none follows.
func (c *Conn) Next(id string, after uint64) (position uint64, commit []byte, err error) {
	message, err := c.next(c.logs, logSubject(id), after)
	if message == nil || message.Header.Get(deletedHeader) != "" {
		return 0, nil, err
	}
	commit, err = c.unpack(message.Header, message.Data)
	return message.Sequence, commit, err
}

// Append adds a commit, which may be empty, after a position, and names the log's owner from there on.
// After any error but ErrOvertaken, the commit may yet turn up, unless another comes first.
func (c *Conn) Append(id string, after uint64, owner string, commit []byte) (position uint64, err error) {
	message, err := c.pack(logSubject(id), id, commit)
	if err != nil {
		return 0, err
	}
	message.Header.Set(ownerHeader, owner)
	return c.append(c.logs, message, after)
}

// MarkDeleted ends a log for good. Erase is to follow.
func (c *Conn) MarkDeleted(id string, after uint64) (position uint64, err error) {
	return c.append(c.logs, &nats.Msg{Subject: logSubject(id), Header: nats.Header{deletedHeader: {"true"}}}, after)
}

// Erase removes a conversation's contents, and its log up to a position. With 0 that is all of it.
func (c *Conn) Erase(id string, before uint64) error {
	if err := c.eraseContents(id); err != nil {
		return err
	}
	return c.purge(c.logs, logSubject(id), jetstream.WithPurgeSequence(before))
}
