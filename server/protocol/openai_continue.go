package protocol

import (
	"maps"
	"slices"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/state"
)

// A client of Chat Completions names no conversation: it sends the whole chat, and not quite as it was said.
// So each turn leaves a mark in the log, and the next looks for the furthest mark that its history agrees with.

// maxScanned bounds the logs that one request reads, where many chats have begun with the same exchange.
const maxScanned = 50

// point is where a turn has ended.
type point struct {
	mark
	alias        string
	conversation string
	time         time.Time
	wentOn       bool   // more has been said there since
	forkAt       uint64 // 0 if more was said before its run had ended
}

// pointsOf lists the points of a conversation's log.
func (c Config) pointsOf(id, actor string) (points []point, err error) {
	conversation, err := c.Store.Conversation(id, actor)
	if err != nil {
		return nil, err
	}
	summary, err := conversation.Summary()
	if err != nil {
		return nil, err
	}
	open := &point{} // the last of points
	err = conversation.Scan(summary.LastSeq, func(e event.Event) {
		switch data := e.Data.(type) {
		case *event.ConversationAliased:
			open.wentOn = true
			m := parseMark(data.Alias) // a fork's copies are empty, and agree with nothing
			points = append(points, point{mark: m, alias: data.Alias, conversation: id, time: e.Time})
			open = &points[len(points)-1]
		case *event.UserMessage, *event.ConversationRewound:
			open.wentOn = true
		}
		_, finished := e.Data.(*event.RunFinished)
		_, aliased := e.Data.(*event.ConversationAliased)
		if !open.wentOn && open.forkAt == 0 && (finished || aliased && e.BetweenRuns()) {
			open.forkAt = e.Seq
		}
	})
	return slices.DeleteFunc(points, func(p point) bool { return p.wentOn && p.forkAt == 0 }), err
}

// candidates lists the points of the conversations that may be those of a mark's chat, and counts these.
func (c Config) candidates(actor string, last mark) (points []point, conversations int, err error) {
	summaries, err := c.Store.AliasedWithPrefix(actor, markPrefix+last.chat+":")
	if err != nil {
		return nil, 0, err
	}
	slices.SortFunc(summaries, func(a, b state.Summary) int { return b.Updated.Compare(a.Updated) })
	scanned := 0
	for i, summary := range summaries {
		present := parseMark(summary.Alias)
		if i >= maxScanned && present.exchange != last.exchange || scanned == 2*maxScanned {
			continue
		}
		more, err := c.pointsOf(summary.ID, actor)
		if err != nil {
			return nil, 0, err
		}
		points, scanned = append(points, more...), scanned+1
	}
	return points, len(summaries), nil
}

// choose takes the latest of the points that agree with a mark. If they may be of different chats, it takes none.
func (c chat) choose(points []point, wanted mark, agrees func(mark) bool) (point, bool) {
	points = slices.DeleteFunc(slices.Clone(points), func(p point) bool { return !agrees(p.mark) })
	rivals := func() bool {
		return !c.named && slices.ContainsFunc(points, func(p point) bool { return p.given != points[0].given })
	}
	if rivals() {
		points = slices.DeleteFunc(points, func(p point) bool { return p.systemWords != wanted.systemWords })
	}
	if len(points) == 0 || rivals() {
		return point{}, false
	}
	return slices.MaxFunc(points, func(a, b point) int { return a.time.Compare(b.time) }), true
}

// find returns the furthest point of a history, and how many of its messages are known there. The point may be the zero one.
func (c Config) find(actor string, ch chat, history []said) (found point, known int, err error) {
	marks := ch.marks(history)
	replies := slices.Sorted(maps.Keys(marks))
	if len(replies) == 0 {
		return point{}, 0, nil
	}
	points, conversations, err := c.candidates(actor, marks[replies[len(replies)-1]])
	if err != nil {
		return point{}, 0, err
	}
	for _, i := range slices.Backward(replies) {
		wanted := marks[i]
		p, ok := ch.choose(points, wanted, func(m mark) bool { return m.exchange == wanted.exchange })
		if !ok && (ch.named || conversations == 1) {
			// A reply was edited or stopped. Questions are too alike to tell chats apart, so there must be no other chat.
			p, ok = ch.choose(points, wanted, func(m mark) bool { return m.questions == wanted.questions })
		}
		if !ok && ch.named && undecorated(history[i].text) != "" {
			// The client has rewritten questions in a way that we do not know, or has dropped some.
			p, ok = ch.choose(points, wanted, func(m mark) bool { return m.reply == wanted.reply })
		}
		switch {
		case ok && p.reply == wanted.reply:
			return p, i + 1, nil
		case ok:
			return p, i, nil
		}
	}
	return point{}, 0, nil
}

// findPlain is find for a conversation that has a plainAlias.
func (c Config) findPlain(actor, alias string) (point, error) {
	id, err := c.Store.Aliased(actor, alias)
	if id == "" {
		return point{}, err
	}
	points, err := c.pointsOf(id, actor)
	if len(points) == 0 || points[len(points)-1].alias != alias {
		return point{}, err
	}
	return points[len(points)-1], err
}

// continuation is the conversation in which a request is answered.
type continuation struct {
	*session.Conversation
	before  state.Summary
	made    bool   // for this request
	unknown []said // what it has yet to be told of the history
	given   string // of the mark that it goes on from
}

// continued finds the conversation that a history has led to. That is a fork, if more was said there than the client has,
// as when it regenerates a reply. If there is none, it starts one.
func (c Config) continued(actor string, request completionRequest, ch chat, history []said) (continuation, error) {
	from, known, err := c.find(actor, ch, history)
	if err == nil && from.conversation == "" {
		from, err = c.findPlain(actor, plainAlias(request, history))
		known = len(history)
	}
	if err != nil {
		return continuation{}, err
	}
	if from.conversation == "" {
		summary, err := c.Store.Start(actor, session.Start{Agent: request.Model, Input: request.Input})
		if err != nil {
			return continuation{}, err
		}
		return c.open(actor, summary.ID, continuation{made: true, unknown: history})
	}
	next := continuation{given: from.given, unknown: slices.DeleteFunc(slices.Clone(history[known:]), said.isSystem)}
	if from.system != ch.systemMark().system {
		next.unknown = slices.Concat(ch.system, next.unknown)
	}
	next, err = c.open(actor, from.conversation, next)
	if err != nil || !from.wentOn {
		return next, err
	}
	fork, err := next.Fork(from.forkAt)
	if err != nil {
		return continuation{}, err
	}
	next.made = true
	return c.open(actor, fork.ID, next)
}

func (c Config) open(actor, id string, next continuation) (_ continuation, err error) {
	if next.Conversation, err = c.Store.Conversation(id, actor); err == nil {
		next.before, err = next.Summary()
	}
	return next, err
}

// leaveMark lets the next turn find the conversation. messages end with the reply, as far as the client has got it.
func (n continuation) leaveMark(ch chat, messages, news []said) error {
	m, ok := ch.marks(messages)[len(messages)-1]
	if !ok {
		return nil
	}
	m.given = givenWith(n.given, slices.Concat(n.unknown, news))
	return n.SetAlias(m.alias(n.before.ID))
}
