package index

import (
	"context"
	"errors"
	"iter"
	"math"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
)

const (
	// batchBytes of tokens are written in one transaction. That is as long as anybody waits who has news of the log to write.
	batchBytes    = 768 << 10
	filesPerRound = 200
	// A text of more than largeText bytes lets much smaller ones go ahead between its transactions.
	largeText = 4 << 20
)

// Work indexes all that the log has committed and that is ready. What it has done when it is cut off is not done again.
// Callers take turns.
func (x *Files) Work(ctx context.Context) error {
	select {
	case x.working <- struct{}{}:
		defer func() { <-x.working }()
	case <-ctx.Done():
		return ctx.Err()
	}
	return steadily(func() error { return (&worker{Files: x, words: lexicon{}}).run(ctx, math.MaxInt64) }, x.db)
}

// task is a file whose blocks are being made.
type task struct {
	id       int64
	file     event.File
	key      string // of its source
	language *language
	stored   int      // blocks
	waiting  []filing // the blocks that follow those
	ended    bool
	gone     bool // it was replaced or deleted meanwhile
}

// filing is a block that is ready to be written.
type filing struct {
	block
	packed []byte
	tokens string
}

type worker struct {
	*Files
	words lexicon
	batch []*task
	bytes int
}

// run goes on until no text of less than a size is left.
func (w *worker) run(ctx context.Context, below int64) error {
	for {
		var tasks []*task
		err := w.follow(ctx)
		if err == nil {
			err = w.db.read(ctx, func(c *conn) error { tasks = c.tasks(below); return nil })
		}
		for i := 0; i < len(tasks) && err == nil; i++ {
			err = w.index(ctx, tasks[i])
		}
		if err == nil {
			err = w.flush(ctx)
		}
		if err != nil {
			return err
		}
		if more, err := w.tidy(ctx, w.words); err != nil || !more && len(tasks) == 0 {
			return err
		}
	}
}

func (c *conn) tasks(below int64) (tasks []*task) {
	const sql = "SELECT id, file, text, language, blocks FROM files INDEXED BY to_do WHERE todo AND size < ? ORDER BY id LIMIT ?"
	for row := range c.rows(sql, below, filesPerRound) {
		t := &task{id: row.ColumnInt64(0), key: row.ColumnText(2), stored: row.ColumnInt(4)}
		if c.decode(row, 1, &t.file); t.stored > 0 {
			t.language = languageNamed(row.ColumnText(3))
		}
		tasks = append(tasks, t)
	}
	return tasks
}

var errTooManyBlocks = fault.New(fault.Invalid, "This text has too many headings to be searched.")

func (w *worker) index(ctx context.Context, t *task) error {
	from, err := w.sourceOf(t.file)
	if err != nil {
		return err
	} else if from.key() != t.key {
		return w.restate(ctx, t, from)
	}
	w.batch = append(w.batch, t)
	count := 0
	for b, err := range blocksOf(t.noteLanguage(workspace.TextBlocks(ctx, w.log, from.text)), from.reading, hasRows(t.file.Path)) {
		if count++; count >= 1<<blockBits {
			err = errTooManyBlocks
		}
		if err != nil {
			return w.refuse(ctx, t, from, err)
		}
		if count <= t.stored {
			continue
		}
		tokens := w.words.tokens(t.language, t.file.Path, b)
		t.waiting = append(t.waiting, filing{b, pack(b.text), tokens})
		if w.bytes += len(tokens) + len(b.text)/4; w.bytes < batchBytes {
			continue
		}
		if err = w.flush(ctx); err == nil && from.text.Size > largeText {
			err = w.run(ctx, from.text.Size/8)
		}
		if err != nil || t.gone {
			return err
		}
		w.batch = append(w.batch, t)
	}
	t.ended = true
	return nil
}

// noteLanguage passes a text on, and takes the task's language from its start.
func (t *task) noteLanguage(parts iter.Seq2[[]byte, error]) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for part, err := range parts {
			if t.language == nil {
				t.language = detectLanguage(part)
			}
			if !yield(part, err) {
				return
			}
		}
	}
}

// refuse marks a file as unread, unless the error may pass.
func (w *worker) refuse(ctx context.Context, t *task, from source, err error) error {
	lack := Lack{Cause: Failed, Error: err.Error()}
	switch {
	case !fault.Is(err, fault.Invalid) && !fault.Is(err, fault.NotFound):
		return err
	case fault.Is(err, fault.Invalid) && from.reading == nil && !errors.Is(err, errTooManyBlocks):
		lack.Cause = Encoding
	}
	return w.restate(ctx, t, source{lack: lack})
}

func (w *worker) restate(ctx context.Context, t *task, from source) error {
	return w.db.write(ctx, func(c *conn) error {
		if t.isCurrent(c) {
			c.putFile(t.file, from)
		}
		return nil
	})
}

func (t *task) isCurrent(c *conn) bool {
	return c.number("SELECT todo FROM files WHERE id = ? AND path = ? AND text = ? AND blocks = ?", t.id, t.file.Path, t.key, t.stored) > 0
}

func (w *worker) flush(ctx context.Context) error {
	batch := w.batch
	if w.batch, w.bytes = nil, 0; len(batch) == 0 {
		return nil
	}
	return w.db.write(ctx, func(c *conn) error {
		// The tokens come last. A statement that has a trigger would make FTS5 write what it has gathered.
		for _, t := range batch {
			if t.gone = !t.isCurrent(c); !t.gone {
				t.storeBlocks(c)
			}
		}
		for _, t := range batch {
			for i := 0; i < len(t.waiting) && !t.gone; i++ {
				c.exec("INSERT INTO words (rowid, tokens) VALUES (?, ?)", firstBlock(t.id)+int64(t.stored+i), t.waiting[i].tokens)
			}
			t.stored, t.waiting = t.stored+len(t.waiting), nil
		}
		return nil
	})
}

func (t *task) storeBlocks(c *conn) {
	code := ""
	if t.stored+len(t.waiting) > 0 {
		code = t.language.code
		c.exec("INSERT OR IGNORE INTO languages VALUES (?)", code)
	}
	c.exec("UPDATE files SET language = ?, blocks = ?, todo = ? WHERE id = ?", code, t.stored+len(t.waiting), !t.ended, t.id)
	for i, b := range t.waiting {
		id := firstBlock(t.id) + int64(t.stored+i)
		c.exec("INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?)", id, b.start, b.line, b.section, b.headings, b.packed)
	}
}
