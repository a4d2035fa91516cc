package logfile

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/state"
)

// Origin is the authority for a file that is only a replica. Such a file has the log and the tree, and no file's content.
// It follows the origin's commits, and while it leads, its own go there first.
type Origin interface {
	// Append adds a commit after a position, and returns the new one.
	Append(after uint64, commit []byte) (uint64, error)
	// Failed says that the file has ceased to lead. It must not call the File.
	Failed(cause error)

	Put(hash string, content io.ReaderAt, size int64) error
	Has(hash string) (bool, error)
	Open(hash string, size int64) io.ReadSeeker
	// Sweep destroys the contents that are not to be kept, once fence has succeeded.
	Sweep(keep func(hash string) bool, fence func() error) error
	// Restate calls again, which appends the whole log once more and returns the position of its first commit.
	// It then destroys the commits before that.
	Restate(again func() (first uint64, err error)) error
}

// ErrFollowing is the refusal of a replica that does not lead.
var ErrFollowing = fault.New(fault.Unavailable, "The conversation is passing to another node. Try again.")

func (f *File) mayAppend() error {
	if f.options.Origin != nil && !f.leading {
		return ErrFollowing
	}
	return nil
}

// Lead lets a replica append.
func (f *File) Lead() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.leading, f.lost = true, nil
}

// Leads reports whether a replica may append.
func (f *File) Leads() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.leading
}

// Resign ends the lead, and drops what is not committed.
func (f *File) Resign() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.leading = false
	_ = f.drop(ErrFollowing)
	clear(f.staged)
}

// send passes the open transaction on.
func (f *File) send() error {
	c := f.unsent
	c.add(f.tx, f.pending...)
	if len(c.Events)+len(c.Commands) == 0 && !c.Swept {
		return nil
	}
	raw, err := c.Encode()
	if err == nil {
		f.head.Position, err = f.options.Origin.Append(f.head.Position, raw)
	}
	return err
}

// Follow takes in the origin's next commit.
func (f *File) Follow(position uint64, raw []byte) error {
	c, err := decodeCommit(raw)
	if err != nil {
		return err
	}
	// A restated log repeats what the replica has.
	last := f.Head().LastSeq
	c.Events = slices.DeleteFunc(c.Events, func(e event.Event) bool { return c.Restated && e.Seq <= last })
	var blanked bool
	err = f.commitAlone(func(tx *bolt.Tx) (err error) {
		f.head.Position = position
		for hash, size := range c.Contents {
			err = errors.Join(err, f.putRemote(tx, hash, size))
		}
		if err = errors.Join(err, f.take(tx, &c)); err == nil && c.Swept {
			blanked, err = f.head.Blanking, f.sweep(tx)
			f.head.swept()
		}
		return err
	})
	if err != nil || !blanked {
		return err
	}
	return f.locked(f.erase)
}

func (f *File) take(tx *bolt.Tx, c *Commit) (err error) {
	for _, id := range c.Commands {
		err = errors.Join(err, tx.Bucket(commandsBucket).Put([]byte(id), present))
	}
	for _, e := range c.Events {
		if err == nil {
			err = f.put(tx, e)
		}
	}
	return err
}

func (f *File) putRemote(tx *bolt.Tx, hash string, size int64) error {
	if isStored(tx, hash) {
		return nil
	}
	f.head.Bytes += size
	return tx.Bucket(contentsBucket).Put([]byte(hash), binary.BigEndian.AppendUint64(manifest{remote}, uint64(size)))
}

// Uploads is the workspace for content that a person sends, to any node. Whichever leads must then be told by Expect.
func (f *File) Uploads() workspace.Workspace {
	if f.options.Origin == nil {
		return f
	}
	return uploads{f}
}

type uploads struct{ *File }

func (u uploads) Stage(path string, content io.Reader) (string, int64, error) {
	return u.stageAtOrigin(path, content)
}

// Expect prepares for the event of a file that was staged in Uploads.
func (f *File) Expect(file event.File) error {
	if f.options.Origin == nil {
		return nil
	}
	return f.refer(version{file.Path, file.Hash}, file.Size, func() bool { return f.Head().Purged || file.Size > chunkSize })
}

// stageAtOrigin reads all of content first, for its hash, and so that an upload which is cut off or refused leaves nothing.
func (f *File) stageAtOrigin(path string, content io.Reader) (hash string, size int64, err error) {
	if err := f.checkPath(path); err != nil {
		return "", 0, err
	}
	sum := sha256.New()
	content = io.TeeReader(io.LimitReader(content, f.options.MaxBytes+int64(reserve(path, 64<<20))+1), sum)
	first, err := io.ReadAll(io.LimitReader(content, chunkSize+1))
	if err != nil {
		return "", 0, err
	}
	var whole io.ReaderAt = bytes.NewReader(first)
	size = int64(len(first))
	if size > chunkSize {
		spool, err := os.CreateTemp(f.options.Spool, "upload-")
		if err != nil {
			return "", 0, state.ExplainDisk(err)
		}
		defer os.Remove(spool.Name())
		defer spool.Close()
		if size, err = io.Copy(spool, io.MultiReader(bytes.NewReader(first), content)); err != nil {
			return "", 0, state.ExplainDisk(err)
		}
		whole = spool
	}
	hash = hex.EncodeToString(sum.Sum(nil))
	if err := f.peek(func(tx *bolt.Tx) error { return f.checkRemoteRoom(tx, version{path, hash}, size) }); err != nil {
		return "", 0, err
	}
	return hash, size, f.options.Origin.Put(hash, whole, size)
}

func (f *File) checkRemoteRoom(tx *bolt.Tx, v version, size int64) error {
	if isStored(tx, v.hash) {
		return nil
	}
	return f.checkRoom(v.path, size)
}

// refer stages a content that was put at the origin, unless a sweep has come in between.
func (f *File) refer(v version, size int64, mayBeSwept func() bool) error {
	f.staging.RLock()
	defer f.staging.RUnlock()
	if mayBeSwept() {
		if has, err := f.options.Origin.Has(v.hash); err != nil {
			return err
		} else if !has {
			return fault.New(fault.Unavailable, "The content of %s is no longer stored; try again.", v.path)
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := errors.Join(f.mayAppend(), f.current(func(tx *bolt.Tx) error { return f.checkRemoteRoom(tx, v, size) })); err != nil {
		return err
	}
	err := f.write(func(tx *bolt.Tx) error { return f.putRemote(tx, v.hash, size) })
	if err == nil {
		f.staged[v]++
	}
	return err
}

// sweepOrigin follows a sweep of the replica.
func (f *File) sweepOrigin() error {
	f.sweeps.Add(1)
	keep := func(hash string) (kept bool) {
		return f.view(func(tx *bolt.Tx) error { kept = isStored(tx, hash); return nil }) != nil || kept
	}
	err := f.options.Origin.Sweep(keep, func() error {
		return f.alone(func(*bolt.Tx) (err error) {
			f.head.Position, err = f.options.Origin.Append(f.head.Position, nil)
			return err
		})
	})
	if err != nil {
		return err
	}
	if f.head.Blanking {
		if err := f.options.Origin.Restate(f.restate); err != nil {
			return err
		}
		if err := f.erase(); err != nil {
			return state.ExplainDisk(err)
		}
	}
	return f.alone(func(*bolt.Tx) error {
		f.head.swept()
		f.unsent.Swept = true
		return nil
	})
}

// restate appends the log to the origin as it is now, since a commit there cannot be changed. One that is cut off does no harm.
func (f *File) restate() (first uint64, err error) {
	err = f.Commits(func(c *Commit) error {
		c.Restated = true
		raw, err := c.Encode()
		if err != nil {
			return err
		}
		return f.alone(func(*bolt.Tx) (err error) {
			f.head.Position, err = f.options.Origin.Append(f.head.Position, raw)
			first = cmp.Or(first, f.head.Position)
			return err
		})
	})
	return first, err
}

// Materialise makes a file that needs no origin from a replica.
func (f *File) Materialise(path string) error {
	if _, err := Create(path); err != nil {
		return err
	}
	whole, err := Open(path, Options{Spool: f.options.Spool, MaxBytes: 1 << 60, MaxFiles: 1 << 30})
	if err != nil {
		return err
	}
	staged := map[string]bool{}
	err = f.Commits(func(c *Commit) error {
		for hash, size := range c.Contents {
			if !staged[hash] {
				if _, _, err := whole.Stage("/"+hash, f.options.Origin.Open(hash, size)); err != nil {
					return err
				}
				staged[hash] = true
			}
		}
		return whole.commitAlone(func(tx *bolt.Tx) error { return whole.take(tx, c) })
	})
	if err == nil {
		err = errors.Join(whole.Abandon(), whole.Tidy())
	}
	return errors.Join(err, whole.Close())
}
