// Package index owns the search indexes: SQLite files that are made from the logs, and made again if they are lost.
//
// [Files] ranks the passages of one log's files. It follows the log (follow), cuts texts into blocks (pieces, blocks) and files
// those under their words (language, tokens, work, removal). A search looks its words up (query), takes the blocks that have the rarest
// (candidates), and cuts and ranks their passages (passages, similar). docs/search.md says how it ranks.
//
// [Messages] tells which conversations hold some words.
package index

import (
	"context"
	"encoding/json"
	"strings"
	"unicode"

	"github.com/ncruces/go-sqlite3"
	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

// filesFormat must change with the schema, and with anything that changes a text's blocks or their tokens.
const filesFormat = "files 5, Unicode " + unicode.Version + " " + norm.Version

// A row of files is one text of one path: another text gets another id, and the old one waits in stale until its blocks are gone.
// A file is pending while its blocks are still to be made (todo), or its reading is (waiting).
// The table words leads from tokens, which are made in Go, to blocks. It keeps no text, so a row is removed by naming all its tokens.
const filesSchema = `
CREATE TABLE totals (seq INTEGER, time INTEGER, files INTEGER, pending INTEGER, unread INTEGER, blocks INTEGER, scrubbed INTEGER);
INSERT INTO totals VALUES (0, 0, 0, 0, 0, 0, 0);
CREATE TABLE files (
	id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, hash TEXT, file TEXT, text TEXT, size INTEGER,
	todo INTEGER, waiting INTEGER, lack TEXT, language TEXT DEFAULT '', blocks INTEGER DEFAULT 0,
	pending INTEGER AS (todo OR waiting), unread INTEGER AS (NOT todo AND NOT waiting AND lack != ''));
CREATE INDEX by_hash ON files (hash);
CREATE INDEX sizes ON files (id, blocks);
CREATE INDEX to_do ON files (id, size) WHERE todo;
CREATE INDEX lacking ON files (path, pending, unread) WHERE pending OR unread;
CREATE TABLE stale (id INTEGER PRIMARY KEY, path TEXT, language TEXT, blocks INTEGER);
CREATE TABLE blocks (id INTEGER PRIMARY KEY, start INTEGER, line INTEGER, section TEXT, headings TEXT, text BLOB);
CREATE VIRTUAL TABLE words USING fts5(tokens, content = '', columnsize = 0, tokenize = "ascii tokenchars '@<'");
INSERT INTO words (words, rank) VALUES ('hashsize', 8000000);
CREATE VIRTUAL TABLE occurrences USING fts5vocab(words, instance);
CREATE TABLE traces (present INTEGER PRIMARY KEY);
CREATE TABLE languages (code TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TRIGGER added AFTER INSERT ON files BEGIN
	UPDATE totals SET files = files + 1, pending = pending + new.pending, unread = unread + new.unread;
END;
CREATE TRIGGER changed AFTER UPDATE ON files BEGIN
	UPDATE totals SET pending = pending + new.pending - old.pending, unread = unread + new.unread - old.unread,
		blocks = blocks + new.blocks - old.blocks;
END;
CREATE TRIGGER removed AFTER DELETE ON files BEGIN
	UPDATE totals SET files = files - 1, pending = pending - old.pending, unread = unread - old.unread, blocks = blocks - old.blocks;
	INSERT INTO stale SELECT old.id, old.path, old.language, old.blocks WHERE old.blocks > 0;
END;
`

// A block's id is that of its file, followed by blockBits bits that count the file's blocks.
const blockBits = 24

func firstBlock(file int64) int64 { return file << blockBits }
func lastBlock(file int64) int64  { return firstBlock(file+1) - 1 }
func fileOf(block int64) int64    { return block >> blockBits }

// Log is a library or a conversation.
type Log interface {
	workspace.Workspace
	// Events returns some of the committed events that follow after, and none at the end.
	Events(after uint64) ([]event.Event, error)
}

// Files is the index of a log's files. It is safe for concurrent use. It knows only what the log has committed.
type Files struct {
	log     Log
	db      *database
	working chan struct{} // held by Work
}

// Open returns the index that is kept at path. It touches neither that nor the log until it is used.
func Open(path string, log Log) *Files {
	return &Files{log: log, db: newDatabase(path, filesSchema, filesFormat), working: make(chan struct{}, 1)}
}

// Close waits for the transactions that are under way. A Work then ends with ErrClosed.
func (x *Files) Close() error { return x.db.close() }

// Status counts a log's files. Pending ones cannot be found yet, or not in whole. The text of Unread ones is missing for good,
// in whole or in part. No file is both.
type Status struct{ Files, Pending, Unread int }

// Status is true of all that the log has committed.
func (x *Files) Status() (status Status, err error) {
	err = x.current(context.Background(), func(c *conn) error {
		status = c.status()
		return nil
	})
	return status, err
}

func (c *conn) status() (status Status) {
	for row := range c.rows("SELECT files, pending, unread FROM totals") {
		status = Status{row.ColumnInt(0), row.ColumnInt(1), row.ColumnInt(2)}
	}
	return status
}

// current reads the index once it has caught up with the log.
func (x *Files) current(ctx context.Context, read func(*conn) error) error {
	return steadily(func() error {
		if err := x.follow(ctx); err != nil {
			return err
		}
		return x.db.read(ctx, read)
	}, x.db)
}

// Filter chooses files by their state.
type Filter uint8

// The filters. Any is the zero value, and also has the files that are neither pending nor unread.
const (
	Any     Filter = 0
	Pending Filter = 1
	Unread  Filter = 2
)

// Cause is why a file is unread.
type Cause string

// The causes.
const (
	Failed   Cause = "failed"   // it could not be read, and Error says why
	Scanned  Cause = "scanned"  // the pages in Scans are pictures
	Encoding Cause = "encoding" // its bytes are not valid in its encoding, and Error says what to do
	Binary   Cause = "binary"   // it is neither a text nor a document
)

// Lack is why a file's text is missing. It is zero if none is.
type Lack struct {
	Cause Cause  `json:"cause,omitempty"`
	Error string `json:"error,omitempty"`
	Scans []int  `json:"scans,omitempty"`
}

// State is a file, and how far it can be found. A pending one has no Lack.
type State struct {
	event.File
	Pending bool `json:"pending,omitempty"`
	Lack
}

// States lists up to limit files by path: those in a folder, or the one file of that name, whose paths come after after.
func (x *Files) States(folder, after string, only Filter, limit int) (states []State, err error) {
	condition := map[Filter]string{
		Pending:          "AND (pending OR unread) AND pending", // the repetition lets SQLite use the index
		Unread:           "AND (pending OR unread) AND unread",
		Pending | Unread: "AND (pending OR unread)",
	}[only]
	within := scopeOf(folder)
	err = x.current(context.Background(), func(c *conn) error {
		states = []State{}
		from, to := within.bounds(c)
		sql := "SELECT file, pending, lack FROM files WHERE path >= ? AND path < ? " + condition + " ORDER BY path LIMIT ?"
		for row := range c.rows(sql, max(from, after+"\x00"), to, max(limit, 0)) {
			state := State{Pending: row.ColumnBool(1)}
			c.decode(row, 0, &state.File)
			if !state.Pending {
				c.decode(row, 2, &state.Lack)
			}
			states = append(states, state)
		}
		return nil
	})
	return states, err
}

// decode reads a column of JSON, which may be empty.
func (c *conn) decode(row *sqlite3.Stmt, column int, into any) {
	if raw := row.ColumnRawText(column); len(raw) > 0 && json.Unmarshal(raw, into) != nil {
		c.fail(errUnusable)
	}
}

// scope is the path of a file or a folder, without a last slash. The root's is empty.
type scope string

func scopeOf(path string) scope { return scope(strings.TrimSuffix(path, "/")) }

// bounds are the first path that may be within the scope, and the first after those.
func (s scope) bounds(c *conn) (from, to string) {
	if c.number("SELECT count(*) FROM files WHERE path = ?", string(s)) > 0 {
		return string(s), string(s) + "\x00"
	}
	return string(s) + "/", string(s) + string('/'+1)
}
