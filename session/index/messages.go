package index

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
	"unicode"
)

// messagesFormat must change with the schema, and with the spelling in which texts are handed in.
const messagesFormat = "messages 2, Unicode " + unicode.Version

// A row of texts has some messages of a conversation, a line for each.
const messagesSchema = `
CREATE TABLE conversations (id TEXT PRIMARY KEY, seq INTEGER, time INTEGER) WITHOUT ROWID;
CREATE TABLE texts (conversation TEXT, text TEXT);
CREATE INDEX by_conversation ON texts (conversation);
`

const (
	rowBytes    = 256 << 10
	updateBytes = 4 << 20 // are written in one transaction
)

// Messages is the index of what was said in all conversations. It is safe for concurrent use.
//
// It holds their texts, ready to be compared, and no table of words: a term may stand within a word, and a table of all
// trigrams would cost far more to fill, and to clear of a deleted conversation, than these texts cost to go through.
type Messages struct {
	db *database

	mu     sync.Mutex
	asking int
	// forgotten are the conversations that those who are asking may have loaded before they were deleted.
	forgotten map[string]bool
}

// OpenMessages returns the index that is kept at path. It makes no file until it is asked something.
func OpenMessages(path string) *Messages {
	return &Messages{db: newDatabase(path, messagesSchema, messagesFormat), forgotten: map[string]bool{}}
}

// Close waits for the transactions that are under way.
func (x *Messages) Close() error { return x.db.close() }

// Stamp tells one state of a conversation from any other.
type Stamp struct{ seq, time int64 }

// StampOf takes a log's last event, and the time at which it has last changed.
func StampOf(seq uint64, updated time.Time) Stamp { return Stamp{int64(seq), updated.UnixNano()} }

// Question asks whether one message of a conversation holds all of some terms.
type Question struct {
	Conversation string
	At           Stamp
	Terms        []string
}

// Loader reads a conversation's messages. Neither they nor a term may hold a line break.
type Loader func(conversation string) (Stamp, []string, error)

// loaded is a conversation as it is stored.
type loaded struct {
	id   string
	at   Stamp
	rows [][]byte
}

// Holding returns the conversations for which the answer is yes. It loads those that it does not have in the state that is asked about.
// After an error, the answers lack only the conversations that could not be loaded.
func (x *Messages) Holding(questions []Question, load Loader) (holding map[string]bool, err error) {
	if len(questions) == 0 {
		return nil, nil
	}
	x.ask(1)
	defer x.ask(-1)
	if holding, err = x.answers(questions); err != nil {
		clear(holding)
	}
	var batch []loaded
	size := 0
	for _, q := range questions {
		if _, answered := holding[q.Conversation]; answered {
			continue
		}
		at, texts, failed := load(q.Conversation)
		if failed != nil {
			err = errors.Join(err, fmt.Errorf("conversation %s: %w", q.Conversation, failed))
			continue
		}
		batch = append(batch, loaded{q.Conversation, at, rowsOf(texts)})
		for _, row := range batch[len(batch)-1].rows {
			holding[q.Conversation], size = holding[q.Conversation] || holdsAll(row, q.Terms), size+len(row)
		}
		if size >= updateBytes {
			err, batch, size = errors.Join(err, x.store(batch)), nil, 0
		}
	}
	return holding, errors.Join(err, x.store(batch))
}

func (x *Messages) ask(n int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.asking += n; x.asking == 0 {
		clear(x.forgotten)
	}
}

// answers has none for a conversation that the index has in another state, or not at all.
func (x *Messages) answers(questions []Question) (map[string]bool, error) {
	holding := map[string]bool{}
	return holding, x.db.read(context.Background(), func(c *conn) error {
		for _, q := range questions {
			if c.number("SELECT 1 FROM conversations WHERE id = ? AND seq = ? AND time = ?", q.Conversation, q.At.seq, q.At.time) == 0 {
				continue
			}
			holding[q.Conversation] = false
			for row := range c.rows("SELECT text FROM texts WHERE conversation = ?", q.Conversation) {
				if holdsAll(row.ColumnRawText(0), q.Terms) {
					holding[q.Conversation] = true
					break
				}
			}
		}
		return nil
	})
}

func rowsOf(texts []string) (rows [][]byte) {
	for _, text := range texts {
		if len(rows) == 0 || len(rows[len(rows)-1]) >= rowBytes {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(append(rows[len(rows)-1], text...), '\n')
	}
	return rows
}

// holdsAll reports whether one line has all terms.
func holdsAll(row []byte, terms []string) bool {
lines:
	for line := range bytes.Lines(row) {
		for _, term := range terms {
			if !bytes.Contains(line, []byte(term)) {
				continue lines
			}
		}
		return true
	}
	return false
}

func (x *Messages) store(batch []loaded) error {
	if len(batch) == 0 {
		return nil
	}
	return x.db.write(context.Background(), func(c *conn) error {
		for _, l := range batch {
			x.mu.Lock()
			forgotten := x.forgotten[l.id]
			x.mu.Unlock()
			if c.dropConversation(l.id); forgotten {
				continue
			}
			c.exec("INSERT INTO conversations VALUES (?, ?, ?)", l.id, l.at.seq, l.at.time)
			for _, row := range l.rows {
				c.exec("INSERT INTO texts VALUES (?, ?)", l.id, string(row))
			}
		}
		return nil
	})
}

func (c *conn) dropConversation(id string) {
	c.exec("DELETE FROM conversations WHERE id = ?", id)
	c.exec("DELETE FROM texts WHERE conversation = ?", id)
}

// Forget leaves nothing of a conversation in the index's files. It must no longer be possible to load it.
// If it cannot be taken out, as on a full disk, the whole index goes.
func (x *Messages) Forget(id string) error {
	x.mu.Lock()
	if x.asking > 0 {
		x.forgotten[id] = true
	}
	x.mu.Unlock()
	if !x.db.exists() {
		return nil
	}
	ctx := context.Background()
	err := x.db.write(ctx, func(c *conn) error { c.dropConversation(id); return nil })
	if err == nil {
		err = x.db.checkpoint(ctx)
	}
	if err == nil || errors.Is(err, ErrClosed) {
		return err
	}
	return x.db.giveUp(x.db.generation.Load())
}
