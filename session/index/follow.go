package index

import (
	"context"
	"strings"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/workspace"
)

// cursor is the last event that an index has taken in. Its time tells it from that of another log.
type cursor struct {
	seq  uint64
	time int64
}

func cursorAt(e event.Event) cursor { return cursor{e.Seq, e.Time.UnixNano()} }

func (c *conn) cursor() (at cursor) {
	for row := range c.rows("SELECT seq, time FROM totals") {
		at = cursor{uint64(row.ColumnInt64(0)), row.ColumnInt64(1)}
	}
	return at
}

// follow brings the list of files up to date with the log. It reads no text, and writes nothing if there is no news.
func (x *Files) follow(ctx context.Context) error {
	var at cursor
	err := x.db.read(ctx, func(c *conn) error {
		if at = c.cursor(); at.seq == 0 {
			return nil
		}
		events, err := x.log.Events(at.seq - 1)
		if err == nil && (len(events) == 0 || cursorAt(events[0]) != at) {
			return errUnusable
		}
		return err
	})
	for err == nil {
		var events []event.Event
		if events, err = x.log.Events(at.seq); len(events) == 0 || err != nil {
			break
		}
		err = x.db.write(ctx, func(c *conn) error {
			at = c.cursor() // somebody else may have been quicker
			for _, e := range events {
				if e.Seq != at.seq+1 {
					continue
				}
				if err := x.apply(c, e); err != nil {
					return err
				}
				at = cursorAt(e)
			}
			c.exec("UPDATE totals SET seq = ?, time = ?", int64(at.seq), at.time)
			return nil
		})
	}
	return err
}

func (x *Files) apply(c *conn, e event.Event) error {
	var changed []event.File
	switch data := e.Data.(type) {
	case *event.FileChanged:
		if data.Deleted {
			c.exec("DELETE FROM files WHERE path = ?", data.Path)
		} else if !strings.HasPrefix(data.Path, "/worklog/") {
			changed = append(changed, data.File)
		}
	case *event.FileEncodingSet:
		if changed = c.filesWhere("path", data.Path); len(changed) > 0 {
			changed[0].Encoding = data.Encoding
		}
	case *event.FileRead:
		changed = c.filesWhere("hash", data.Hash)
	}
	for _, file := range changed {
		from, err := x.sourceOf(file)
		if err != nil {
			return err
		}
		c.putFile(file, from)
	}
	return nil
}

func (c *conn) filesWhere(column, value string) (files []event.File) {
	for row := range c.rows("SELECT file FROM files WHERE "+column+" = ?", value) {
		var file event.File
		c.decode(row, 0, &file)
		files = append(files, file)
	}
	return files
}

// source is where a file's words come from.
type source struct {
	text    event.File // it has no hash if there is no text
	reading *event.FileRead
	waiting bool // for a reading, or a better one
	lack    Lack
}

// key differs between any two texts.
func (s source) key() string { return s.text.Hash + s.text.Encoding }

func (x *Files) sourceOf(file event.File) (source, error) {
	if !document.IsDocument(file) {
		if !workspace.IsText(file) {
			return source{lack: Lack{Cause: Binary}}, nil
		}
		return source{text: file}, nil
	}
	reading, err := x.log.Reading(file.Hash)
	switch {
	case err != nil || reading == nil || !file.Binary && reading.Encoding != file.Encoding:
		return source{waiting: true}, err
	case reading.Error != "":
		return source{lack: Lack{Cause: Failed, Error: reading.Of(file.Path).Error}}, nil
	}
	from := source{text: event.File{Path: file.Path, Hash: reading.Text, Size: reading.Size}, reading: reading}
	if from.waiting = len(reading.Pending) > 0; len(reading.Scans) > 0 {
		from.lack = Lack{Cause: Scanned, Scans: reading.Scans}
	}
	return from, nil
}

// putFile keeps a file's blocks if its text is the same as before.
func (c *conn) putFile(file event.File, from source) {
	lack := ""
	if from.lack.Cause != "" {
		lack = string(text.JSON(from.lack))
	}
	c.exec("DELETE FROM files WHERE path = ? AND (text != ? OR blocks = 0)", file.Path, from.key())
	c.exec(`INSERT INTO files (path, hash, file, text, size, todo, waiting, lack) VALUES (?1, ?2, ?3, ?4, ?5, ?4 != '', ?6, ?7)
		ON CONFLICT (path) DO UPDATE SET hash = ?2, file = ?3, waiting = ?6, lack = ?7`,
		file.Path, file.Hash, string(text.JSON(file)), from.key(), from.text.Size, from.waiting, lack)
}
