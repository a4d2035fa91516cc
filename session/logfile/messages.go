package logfile

import (
	"encoding/json"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/event"
)

// Message is something that a person or the agent has said to the other.
type Message struct {
	// Seq is the event with which the page shows it: for a question that is closed, the one that has closed it.
	Seq     uint64
	Text    string
	ByAgent bool
}

// maySpeak spares the decoding of most events.
func maySpeak(stored []byte) bool {
	return hasType(stored, "message.") || hasType(stored, "input.") || hasType(stored, "conversation.rewound")
}

// Messages hands over the messages, questions and answers that no rewind has taken back, the latest first, until each returns false.
func (f *File) Messages(each func(Message) (more bool)) error {
	return f.view(func(tx *bolt.Tx) (err error) {
		closedAt := map[string]uint64{} // by request
		cursor := tx.Bucket(eventsBucket).Cursor()
		for key, value := cursor.Last(); key != nil; key, value = cursor.Prev() {
			if value[0] == spilled {
				if value, err = wholeContent(tx, string(value[1:])); err != nil {
					return err
				}
			}
			if !maySpeak(value) {
				continue
			}
			var e event.Event
			if err := json.Unmarshal(value, &e); err != nil {
				return err
			}
			cursor.Seek(numberKey(e.Previous() + 1))
			if message := spoken(e, closedAt); message.Text != "" && !each(message) {
				return nil
			}
		}
		return nil
	})
}

// spoken has no text unless the event says something. It notes an answer in closedAt, for the request that the scan meets later.
func spoken(e event.Event, closedAt map[string]uint64) Message {
	switch data := e.Data.(type) {
	case *event.UserMessage:
		if e.Thread == event.Main {
			return Message{Seq: e.Seq, Text: data.Text}
		}
	case *event.AssistantMessage:
		if e.Thread == event.Main {
			return Message{Seq: e.Seq, Text: data.Text, ByAgent: true}
		}
	case *event.InputAnswered:
		closedAt[data.Request] = e.Seq
		return Message{Seq: e.Seq, Text: data.Text}
	case *event.InputRequested:
		return Message{Seq: max(e.Seq, closedAt[data.Request]), Text: data.Question, ByAgent: true}
	}
	return Message{}
}
