package feed

import (
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/werkbank/werkbank/harness/event"
)

// A rank is where a call stands among those of its group: its place among the model's calls, and then among those of its cell.
// Calls run side by side, so their events do not come in that order.
type rank []int

// within is the rank of a call that a cell has made. Its id ends in its number.
func (r rank) within(id string) rank {
	number, _ := strconv.Atoi(id[strings.LastIndex(id, ".")+1:]) // without one, it stays in the order of arrival
	return append(slices.Clone(r), number)
}

// insertCard notes a card's place in a group. It returns the id of the card that follows it, if one does.
func (g *group) insertCard(c *card) (before string) {
	at := len(g.cards)
	for at > 0 && slices.Compare(g.cards[at-1].rank, c.rank) > 0 {
		at--
		before = g.cards[at].id
	}
	g.cards = slices.Insert(g.cards, at, c)
	return before
}

// placeAnswer puts a closed request into the main log. One that a message has declined goes above that message.
func (f *Feed) placeAnswer(a *event.InputAnswered, c templ.Component) {
	if a.Decision == "declined" && len(f.unseen) > 0 {
		f.place(event.Main, messageID(f.unseen[len(f.unseen)-1]), c)
		return
	}
	f.interject(event.Main, c)
}

// goesAbove reports whether an event's entry may stand above the entry before, so that no part must begin with it.
func goesAbove(e, before *event.Event) bool {
	switch data := e.Data.(type) {
	case *event.InputAnswered:
		return data.Decision == "declined"
	case *event.AssistantMessage:
		_, afterMessage := before.Data.(*event.UserMessage)
		return afterMessage && data.Seen > 0 && data.Seen < before.Seq
	}
	return false
}
