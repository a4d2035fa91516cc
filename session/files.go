package session

import (
	"io"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
)

// Files lists the workspace, sorted by path.
func (c *Workspace) Files() ([]event.File, error) {
	return query(c, func(file *logfile.File) ([]event.File, error) {
		files, err := file.List("/")
		if err != nil {
			return nil, err
		}
		return files, file.Flush()
	})
}

// PutFile streams content into a new version of the file at path. The text encoding may be empty.
// If it fails, also in reading content, the workspace is as it was.
func (c *Workspace) PutFile(path string, content io.Reader, encoding string) (stored event.File, err error) {
	if err := c.mayWrite(); err != nil {
		return stored, err
	}
	err = c.store.with(c.id, func(_ *live, file *logfile.File) (err error) {
		content := c.store.limitUpload(file.Head().Owner, 0, content)
		if stored, err = workspace.StageUpload(file.Uploads(), path, content, encoding); err != nil {
			return err
		}
		return c.write(change{Upload: &stored})
	})
	return stored, err
}

// limitUpload holds content to the upload limit, and to what is left of owner's quota beside some bytes that are on their way.
func (s *Store) limitUpload(owner string, beside int64, content io.Reader) io.Reader {
	limit := s.config.Limits.Upload
	if room, refusal := s.room(owner); room-beside < limit {
		return &limited{content, room - beside, refusal}
	}
	return &limited{content, limit, fault.New(fault.TooLarge, "The file is over the upload limit of %s.", humanize.IBytes(uint64(limit)))}
}

// limited fails past its limit, where io.LimitReader would pass a part off as the whole.
type limited struct {
	io.Reader
	room    int64
	refusal error
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	l.room -= int64(n)
	if l.room < 0 {
		return 0, l.refusal
	}
	return n, err
}

// OpenFile reads the present version of a file. The reader must be closed.
func (c *Workspace) OpenFile(path string) (stored event.File, reader io.ReadSeekCloser, err error) {
	err = c.store.with(c.id, func(l *live, file *logfile.File) (err error) {
		if stored, err = presentFile(file, path); err != nil {
			return err
		}
		if err := file.Flush(); err != nil {
			return err
		}
		reader, err = l.openContent(file, stored.Hash)
		return err
	})
	return stored, reader, err
}

// OpenContent reads the content that an event names by its hash: any version of a file, or a document's text.
// What has been purged is not found. The reader must be closed.
func (c *Workspace) OpenContent(hash string) (reader io.ReadSeekCloser, err error) {
	err = c.store.with(c.id, func(l *live, file *logfile.File) (err error) {
		reader, err = l.openContent(file, hash)
		return err
	})
	return reader, err
}

// openContent keeps the conversation's file open until the reader is closed.
func (l *live) openContent(file *logfile.File, hash string) (io.ReadSeekCloser, error) {
	content, err := file.OpenOnce(hash)
	if err == nil {
		_, err = l.acquire()
	}
	if err != nil {
		return nil, err
	}
	return &fileReader{content, sync.OnceFunc(l.release)}, nil
}

type fileReader struct {
	io.ReadSeeker
	release func()
}

func (r *fileReader) Close() error {
	r.release()
	return nil
}

// DeleteFile removes a file; its versions stay in the log.
func (c *Workspace) DeleteFile(path string) error {
	return c.write(change{Remove: &removal{Path: path}})
}

// MoveFile renames a file, with its versions. It replaces none.
func (c *Workspace) MoveFile(from, to string) error {
	return c.write(change{Move: &move{from, to}})
}

// PurgeFile destroys every version of one file, present or deleted, and blanks what tools have read from it.
// Without an ID, that is the file at the path, or else the last that was deleted there.
// With unpacked, the files that came out of it go too. What people and the model wrote about it stays.
// In a library it is all files that have been at the path, with what came out of them, and it reaches every conversation.
func (c *Workspace) PurgeFile(ref workspace.VersionRef, unpacked bool) error {
	if err := c.write(change{Purge: &purge{ref, unpacked}}); err != nil || !isLibrary(c.id) {
		return err
	}
	return c.store.spreadPurges(c.id)
}
